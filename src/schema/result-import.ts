// The attempts that one file of results added.
import { z } from 'zod';
import type { Columns, SqlType } from '../core/columns.js';
import { FUNCTION_FEATURES } from '../difficulty/features/families.js';
import { IS_ADAPTIVE } from './estimate.js';
import { blob, bulkRows, count, hashSchema, idSchema } from './fields.js';
import { IMPORTED_ATTEMPT_ID } from './ids.js';
import { problems } from './problem.js';
import { bulkTables, type Subject, storedTable } from './table.js';
import { shown } from './view.js';

const typed = (type: SqlType, ...names: string[]): Columns =>
  Object.fromEntries(names.map((name) => [name, [type]]));

/** Optional columns of the view `results` that a file may fill, in addition to the agent, problem and outcome. */
export const IMPORTED_DETAILS: Columns = {
  ...typed('VARCHAR', 'repo', 'mode', 'method', 'path', 'qualname', 'stop_reason', 'error'),
  ...typed('BOOLEAN', 'is_flaky', 'right_function', 'had_network'),
  ...typed('DOUBLE', 'score', 'cost', 'seconds', 'temperature'),
  ...typed('BIGINT', 'input_tokens', 'output_tokens', 'cached_tokens', 'reasoning_tokens'),
  ...typed('INTEGER', 'tool_calls', 'submissions', 'solved_at_submission', 'n_corruptions', 'failing_tests'),
  ...typed('INTEGER', 'grade_runs', 'grade_passes'),
  ...typed('INTEGER', 'max_iterations', 'test_budget', 'max_tokens', 'thinking_budget'),
  ...FUNCTION_FEATURES,
};

/** Columns of the view `results` that only an agent's own logs fill, and never a table. */
export const FROM_LOGS: Columns = { ...typed('VARCHAR', 'transcript_blob'), ...typed('INTEGER', 'turns') };

export const IMPORTED_COLUMNS: Columns = {
  ...typed('VARCHAR', 'set_name', 'run', 'agent', 'problem_id', 'status', 'extra'),
  ...typed('INTEGER', 'sample'),
  // Set only in a row that replaces an earlier row in order to add columns, or with a later try. It counts from 1.
  ...typed('INTEGER', 'revision'),
  ...typed('BOOLEAN', 'solved'),
  // Set only in a row that "eval --agent replay:FILE" stored.
  ...typed('BOOLEAN', 'is_replayed'),
  // Set only for a tool that can run an attempt again: its ids for the try, one on each line, its id for the whole
  // evaluation, and the time of the try in milliseconds.
  ...typed('VARCHAR', 'try_ids', 'tried_in'),
  ...typed('DOUBLE', 'tried_at'),
  ...FROM_LOGS,
  ...IMPORTED_DETAILS,
};

/** A column of the file that `results` does not have. Each row stores such columns as JSON. */
const extraColumn = z.object({ name: z.string(), type: z.enum(['DOUBLE', 'VARCHAR']) });

export type ExtraColumn = z.infer<typeof extraColumn>;

const resultImport = z.object({
  file: z.string().describe("The file's name"),
  sha256: hashSchema.describe('The SHA-256 hash of the file'),
  format: z.string().describe('The format that was detected'),
  /** This is not declared as a reference, because `remove` deletes imported rows individually. */
  set_name: z.string().describe("The set that the file's attempts belong to in the view results"),
  attempts: count.describe('The number of attempts that the file added'),
  imported_at: z.string().describe('When the file was imported, in UTC'),
  extra_columns: z.array(extraColumn),
  tables: bulkRows,
  /** The blobs that the rows name in `transcript_blob`. */
  transcripts: z.array(blob).optional(),
});

const imports = storedTable(resultImport, (record) => [record], { id: idSchema, ...resultImport.shape });

const inFile = Object.keys(IMPORTED_COLUMNS).filter(
  (name) => !['extra', 'revision', 'is_replayed', 'try_ids', 'tried_in', 'tried_at'].includes(name),
);
const ofProblem = Object.keys(problems.columns).filter(
  (name) => name !== 'problem_id' && name !== 'set_name',
);

/**
 * The imported rows of `results`. If the workspace has the problem, the row gets the problem's features. If several
 * sets have the problem, we prefer the set that the row was imported into.
 */
export const IMPORTED_RESULTS = `SELECT true AS is_imported, x.extra::JSON AS extra, ${IS_ADAPTIVE} AS is_adaptive,
    ${IMPORTED_ATTEMPT_ID} AS attempt_id,
    ${[
      ...inFile.filter((name) => !ofProblem.includes(name)).map((name) => `x.${name}`),
      ...ofProblem.map((name) =>
        inFile.includes(name) ? `coalesce(p.${name}, x.${name}) AS ${name}` : `p.${name}`,
      ),
    ].join(', ')}
  FROM stored.current_results x
  LEFT JOIN (
    SELECT i.set_name AS imported_into, p.* FROM problems p, (SELECT DISTINCT set_name FROM stored.result_imports) i
    QUALIFY row_number() OVER (PARTITION BY i.set_name, problem_id
      ORDER BY p.set_name <> i.set_name, n_corruptions IS NULL, function_id IS NULL, p.set_name) = 1
  ) p ON p.problem_id = x.problem_id AND p.imported_into = x.set_name`;

export const RESULT_IMPORT = {
  records: { result_import: resultImport },
  tables: {
    ...bulkTables('result_import_id', { imported_results: IMPORTED_COLUMNS }),
    result_imports: imports,
    imported_columns: storedTable(resultImport, (record) => record.extra_columns, extraColumn.shape),
  },
  internalViews: {
    current_results: `
    FROM stored.imported_results x
    ANTI JOIN (FROM stored.imported_results WHERE revision > 0) later
      ON later.run = x.run AND later.problem_id = x.problem_id AND later.sample = x.sample
      AND later.mode IS NOT DISTINCT FROM x.mode AND later.revision > coalesce(x.revision, 0)`,
  },
  views: [
    {
      name: 'imports',
      comment: 'One row per file that "import results" took attempts from',
      columns: shown('i', imports.columns),
      from: 'stored.result_imports i',
    },
  ],
} satisfies Subject;
