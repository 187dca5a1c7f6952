// The static analysis of a repository: its files, its functions with their features, and their calls.
import { z } from 'zod';
import { mapValues, pick } from '../core/collections.js';
import type { RowOf } from '../core/columns.js';
import { FUNCTION_FEATURES, type FunctionFeatures, GRAPH_FEATURES } from '../difficulty/features/families.js';
import { PRIOR_SCORES, PRIOR_TABLES, SCORE_COLUMNS } from '../difficulty/prior.js';
import { bulkRows, count, idOf, idSchema } from './fields.js';
import { bulkTables, type Subject, storedTable } from './table.js';
import { repoColumn, shown, type View } from './view.js';

const PATH = ['VARCHAR', "The file, from the repository's root"] as const;

export const FUNCTION_IDENTITY = {
  function_id: ['VARCHAR', 'From repo, path, qualname and ordinal. Survives edits'],
  path: PATH,
  qualname: ['VARCHAR', 'f, Class.method or outer.inner, without the module'],
  ordinal: ['INTEGER', 'Earlier definitions of this qualname in the file'],
  start_line: ['INTEGER', 'The def line, from 1'],
  end_line: ['INTEGER', 'The last line of the body'],
} as const;

export const FUNCTION_COLUMNS = { ...FUNCTION_IDENTITY, ...FUNCTION_FEATURES };

export const CALL_COLUMNS = {
  caller_id: ['VARCHAR', 'The function that calls'],
  callee_id: ['VARCHAR', 'The function that is called'],
} as const;

export const ANALYSIS_TABLES = {
  functions: FUNCTION_COLUMNS,
  calls: {
    ...CALL_COLUMNS,
    resolution: ['VARCHAR', 'How the static edge was resolved. NULL for one that was only observed'],
  },
  unresolved_calls: {
    caller_id: ['VARCHAR', 'The function that holds the call'],
    line: ['INTEGER', 'The line of the call'],
    callee: ['VARCHAR', 'What is called, as written'],
    reason: ['VARCHAR', 'Why the call has no edge'],
  },
  files: { path: PATH, line_count: ['INTEGER', 'Lines in the file'] },
  file_problems: {
    path: PATH,
    line: ['INTEGER', 'The line of the fault, or 0 for the whole file'],
    reason: ['VARCHAR', 'What could not be read, and why'],
  },
} as const;

type AnalysisTable = keyof typeof ANALYSIS_TABLES;

/** A function that did not parse whole has no features. */
export type AnalysisRows = {
  [T in Exclude<AnalysisTable, 'functions'>]: RowOf<(typeof ANALYSIS_TABLES)[T]>[];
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
    'One row per function that has metrics: its difficulty percentiles, by mid-rank. They move as repositories are added',
  with: PRIOR_TABLES,
  columns: { function_id: ['function_id', 'The function'], ...PRIOR_SCORES },
  from: 'blended',
};

const functions: View = {
  name: 'functions',
  comment: "One row per def or async def in a repository's current source, nested ones too, tests left out",
  columns: {
    repo: repoColumn(),
    ...shown('f', FUNCTION_COLUMNS),
    ...shown('d', SCORE_COLUMNS),
    covering_tests: [
      'CASE WHEN len(v.tests) > 0 OR NOT r.is_partial THEN coalesce(len(v.tests), 0)::INT END',
      'Passing tests that run it. NULL before screening. Where static_recall.is_partial it is a lower bound, and NULL in place of 0',
    ],
    runs_at_import: [
      'CASE WHEN v.at_import THEN true WHEN r.can_swap AND NOT list_contains(r.preloaded, f.path) THEN false END',
      'It runs at import or collection, outside any test. NULL before screening, and where the import was not traced',
    ],
    failing_tests: [
      "CASE WHEN x.outcome NOT IN ('timeout', 'crashed', 'invalid') THEN len(x.failing)::INT END",
      'Passing tests that fail once its body is removed. NULL before screening, and where the run did not finish',
    ],
    removal_confirmed: [
      "x.is_confirmed OR x.route = 'fresh'",
      'failing_tests comes from a fresh run of the whole suite, not from the fast path. NULL before screening',
    ],
    ...Object.fromEntries(
      Object.keys(GRAPH_FEATURES).map((name) => [
        `combined_${name}`,
        [`k.${name}`, `${name} on static and observed calls together. NULL before screening`],
      ]),
    ),
  },
  from: `stored.current_repos r
    JOIN stored.functions f USING (analysis_id)
    LEFT JOIN stored.scores d ON d.function_id = f.function_id
    LEFT JOIN stored.coverage v ON v.trace_id = r.trace_id AND v.function_id = f.function_id
    LEFT JOIN stored.combined_centralities k ON k.trace_id = r.trace_id AND k.function_id = f.function_id AND r.has_same_calls
    LEFT JOIN stored.removals x ON x.environment_id = r.environment_id AND x.function_id = f.function_id`,
};

const calls: View = {
  name: 'calls',
  comment: 'One row per distinct call edge between two functions',
  columns: {
    repo: repoColumn('name'),
    ...mapValues(CALL_COLUMNS, ([, comment], name) => [name, comment] as const),
    is_static: ['s.is_static IS NOT NULL', 'Static analysis found the edge'],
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
    // A copy of difficulty_scores, whose eleven windows DuckDB would run for every query on functions.
    scores: { columns: { function_id: ['VARCHAR'], ...SCORE_COLUMNS } },
  },
  views: [
    difficultyScores,
    functions,
    calls,
    viewOf('files', 'One row per source file'),
    viewOf('unresolved_calls', 'One row per call site that gave no edge'),
    viewOf('file_problems', 'One row per place where a source file could not be read'),
  ],
} satisfies Subject;
