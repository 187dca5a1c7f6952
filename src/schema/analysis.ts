// The static analysis of a repository: its files, its functions with their features, and their calls.
import { z } from 'zod';
import { mapValues, pick } from '../core/collections.js';
import { LONG_TEXT, type RowOf } from '../core/columns.js';
import { FUNCTION_FEATURES, type FunctionFeatures, GRAPH_FEATURES } from '../difficulty/features/families.js';
import { predictionSql } from '../difficulty/model-sql.js';
import { PRIOR_SCORES, PRIOR_TABLES, SCORE_COLUMNS } from '../difficulty/prior.js';
import { bulkRows, count, idOf, idSchema } from './fields.js';
import { dateColumns } from './history.js';
import { bulkTables, type Subject, storedTable } from './table.js';
import { repoColumn, shown, type View } from './view.js';

const PATH = ['VARCHAR', "The file, from the repository's root"] as const;

export const FUNCTION_IDENTITY = {
  function_id: [
    'VARCHAR',
    "The function's id, made from repo, path, qualname and ordinal. It stays the same when the body is edited",
  ],
  path: PATH,
  qualname: ['VARCHAR', "The function's name without its module, such as f, Class.method or outer.inner"],
  ordinal: ['INTEGER', 'How many earlier definitions in the file have the same qualname'],
  start_line: ['INTEGER', 'The line number of the def, counted from 1'],
  end_line: ['INTEGER', 'The last line of the body'],
} as const;

export const FUNCTION_COLUMNS = { ...FUNCTION_IDENTITY, ...FUNCTION_FEATURES };

export const CALL_COLUMNS = {
  caller_id: ['VARCHAR', 'The function that calls'],
  callee_id: ['VARCHAR', 'The function that is called'],
} as const;

export const ANALYSIS_TABLES = {
  functions: FUNCTION_COLUMNS,
  // A table of its own, so that queries of the metrics never read the text.
  function_source: {
    function_id: ['VARCHAR'],
    source: [
      LONG_TEXT,
      'The lines from start_line to end_line, with their indentation and comments. Decorators are not included. Lines are separated by LF, whatever the file uses. NULL if an earlier release analysed the repository, until you run "analyze"',
    ],
    docstring: [
      LONG_TEXT,
      "The value of the docstring without its indentation, as Python's ast.get_docstring gives it. NULL if there is none",
    ],
    decorators: [
      'VARCHAR',
      'The decorators, one on each line, each with its @ and its arguments. NULL if there are none',
    ],
  },
  calls: {
    ...CALL_COLUMNS,
    resolution: [
      'VARCHAR',
      'How static analysis found the called function. NULL for a call that was only seen in the tests',
    ],
  },
  unresolved_calls: {
    caller_id: ['VARCHAR', 'The function that contains the call'],
    line: ['INTEGER', 'The line of the call'],
    callee: ['VARCHAR', 'The expression that is called, as it is written in the source'],
    reason: ['VARCHAR', 'Why the call gave no edge in the call graph'],
  },
  files: { path: PATH, line_count: ['INTEGER', 'Lines in the file'] },
  file_problems: {
    path: PATH,
    line: ['INTEGER', 'The line that could not be read, or 0 for the whole file'],
    reason: ['VARCHAR', 'What could not be read, and why'],
  },
} as const;

type AnalysisTable = keyof typeof ANALYSIS_TABLES;

/** A function that could not be parsed completely has no features. */
export type AnalysisRows = {
  [T in Exclude<AnalysisTable, 'functions' | 'function_source'>]: RowOf<(typeof ANALYSIS_TABLES)[T]>[];
} & { functions: (RowOf<typeof FUNCTION_IDENTITY> & FunctionFeatures)[] };

const analysis = z.object({
  source_id: idOf('source'),
  version: count,
  function_count: count,
  call_count: count,
  file_problem_count: count,
  tables: bulkRows,
});

export const difficultyScores: View = {
  name: 'difficulty_scores',
  comment:
    'One row per function that has metrics, with its difficulty as percentiles. Tied functions share their middle rank, and the percentiles change when you add repositories',
  with: PRIOR_TABLES,
  columns: { function_id: ['function_id', 'The function'], ...PRIOR_SCORES },
  from: 'blended',
};

const INTERVAL = "a 95% interval for the function's difficulty, as many agents' results would measure it";

const functions: View = {
  name: 'functions',
  comment:
    "One row per def or async def in a repository's current source. Nested functions are included, and tests are not",
  columns: {
    repo: repoColumn(),
    ...shown('f', FUNCTION_COLUMNS),
    ...shown('d', SCORE_COLUMNS),
    predicted_difficulty: [
      'y.difficulty',
      'How hard it is to write the body again, in logits: one more logit divides the odds of a solve by about 2.7. It comes from the shipped model, and "calibrate" updates it with your results',
    ],
    predicted_difficulty_low: ['y.difficulty - 1.96 * y.spread', `The lower end of ${INTERVAL}`],
    predicted_difficulty_high: ['y.difficulty + 1.96 * y.spread', `The upper end of ${INTERVAL}`],
    ...dateColumns('f.function_id'),
    covering_tests: [
      'CASE WHEN len(v.tests) > 0 OR NOT r.is_partial THEN coalesce(len(v.tests), 0)::INT END',
      'How many passing tests run the function, or NULL before screening. If static_recall.is_partial is true, this is a lower bound, and 0 is shown as NULL',
    ],
    runs_at_import: [
      'CASE WHEN v.at_import THEN true WHEN r.can_swap AND NOT list_contains(r.preloaded, f.path) THEN false END',
      'The function runs outside any test, during import or while pytest collects tests. NULL before screening, or if the import was not traced',
    ],
    failing_tests: [
      "CASE WHEN x.outcome NOT IN ('timeout', 'crashed', 'invalid') THEN len(x.failing)::INT END",
      "How many passing tests fail when the function's body is removed. NULL before screening, or if the test run did not finish",
    ],
    removal_confirmed: [
      "x.is_confirmed OR x.route = 'fresh'",
      'failing_tests comes from a fresh run of the whole test suite, and not from the fast path. NULL before screening',
    ],
    ...Object.fromEntries(
      Object.keys(GRAPH_FEATURES).map((name) => [
        `combined_${name}`,
        [
          `k.${name}`,
          `${name}, computed on the static calls together with the calls seen in the tests. NULL before screening`,
        ],
      ]),
    ),
  },
  from: `stored.current_repos r
    JOIN stored.functions f USING (analysis_id)
    LEFT JOIN stored.scores d ON d.function_id = f.function_id
    LEFT JOIN stored.predictions y ON y.function_id = f.function_id
    LEFT JOIN stored.coverage v ON v.trace_id = r.trace_id AND v.function_id = f.function_id
    LEFT JOIN stored.combined_centralities k ON k.trace_id = r.trace_id AND k.function_id = f.function_id AND r.has_same_calls
    LEFT JOIN stored.removals x ON x.environment_id = r.environment_id AND x.function_id = f.function_id`,
};

const functionSource: View = {
  name: 'function_source',
  comment: 'One row per function, with its text',
  columns: {
    repo: repoColumn(),
    ...shown('f', pick(FUNCTION_IDENTITY, 'function_id', 'path', 'qualname')),
    ...shown('s', ANALYSIS_TABLES.function_source),
  },
  from: `stored.current_repos r JOIN stored.functions f USING (analysis_id)
    LEFT JOIN stored.function_source s USING (analysis_id, function_id)`,
};

const calls: View = {
  name: 'calls',
  comment: 'One row per edge of the call graph, which is a pair of functions where one calls the other',
  columns: {
    repo: repoColumn('name'),
    ...mapValues(CALL_COLUMNS, ([, comment], name) => [name, comment] as const),
    is_static: ['s.is_static IS NOT NULL', 'Static analysis found this call'],
    is_observed: [
      'CASE WHEN name IN (SELECT name FROM stored.current_repos WHERE trace_id IS NOT NULL) THEN o.is_observed IS NOT NULL END',
      'The tests made this call. NULL before screening',
    ],
    resolution: shown('s', ANALYSIS_TABLES.calls).resolution,
  },
  from: `(SELECT r.name, c.*, true AS is_static FROM stored.current_repos r JOIN stored.calls c USING (analysis_id)) s
    FULL JOIN (
      SELECT r.name, c.*, true AS is_observed FROM stored.current_repos r JOIN stored.observed_calls c USING (trace_id)
    ) o USING (name, caller_id, callee_id)`,
};

const viewOf = (name: AnalysisTable, comment: string): View => ({
  name,
  comment,
  columns: { repo: repoColumn(), ...shown<string>('t', ANALYSIS_TABLES[name]) },
  from: `stored.current_repos r JOIN stored.${name} t USING (analysis_id)`,
});

export const ANALYSIS = {
  records: { analysis },
  tables: {
    ...bulkTables('analysis_id', ANALYSIS_TABLES),
    analyses: storedTable(analysis, (record) => [record], {
      id: idSchema,
      ...pick(analysis.shape, 'source_id', 'version'),
      calls: ['VARCHAR', '', ({ tables }) => tables.calls],
    }),
    // A stored copy of difficulty_scores. Without it, DuckDB would compute that view's eleven window functions for
    // every query on `functions`.
    scores: { columns: { function_id: ['VARCHAR'], ...SCORE_COLUMNS } },
    predictions: { columns: { function_id: ['VARCHAR'], difficulty: ['DOUBLE'], spread: ['DOUBLE'] } },
  },
  // The shipped model is a part of the schema, so the index is built again when a release changes that model.
  internalViews: {
    function_metrics: `SELECT r.name AS repo, f.*, ${predictionSql()} AS shipped_prediction
      FROM stored.current_repos r JOIN stored.functions f USING (analysis_id)`,
  },
  views: [
    difficultyScores,
    functions,
    functionSource,
    calls,
    viewOf('files', 'One row per source file'),
    viewOf('unresolved_calls', 'One row per call in the source that gave no edge in the call graph'),
    viewOf('file_problems', 'One row per place where a source file could not be read'),
  ],
} satisfies Subject;
