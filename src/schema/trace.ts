// Which functions each test runs, and which calls it makes.
import { z } from 'zod';
import type { RowOf } from '../core/columns.js';
import { GRAPH_FEATURES } from '../difficulty/features/families.js';
import { CALL_COLUMNS } from './analysis.js';
import { bulkRows, count, idOf, idSchema, testPositions } from './fields.js';
import { bulkTables, type Subject, storedTable } from './table.js';
import { repoColumn, type View } from './view.js';

export const TRACE_TABLES = {
  /** One row for each function that ran. */
  coverage: {
    function_id: ['VARCHAR'],
    tests: ['INTEGER[]', 'The passing tests that run the function'],
    direct_tests: ['INTEGER[]', 'The tests in which test code calls the function directly'],
    at_import: [
      'BOOLEAN',
      'The function runs outside any test, during import or while pytest collects tests',
    ],
  },
  observed_calls: CALL_COLUMNS,
  combined_centralities: { function_id: ['VARCHAR'], ...GRAPH_FEATURES },
} as const;

export type TraceRows = { [T in keyof typeof TRACE_TABLES]: RowOf<(typeof TRACE_TABLES)[T]>[] };

const trace = z.object({
  environment_id: idOf('environment'),
  analysis_id: idOf('analysis'),
  /** False if the suite could not be traced. The tables are then empty, and every edit gets a fresh run. */
  completed: z.boolean(),
  /** Whether the suite passes in a process that is forked from pytest after it has collected the tests. */
  can_swap: z.boolean(),
  /** Whether the suite also passes when its ordinary tests run without pytest's reports and hooks. */
  lean: z.boolean(),
  /** Pairs of a test that fails when it runs alone, and the earlier test at which a run must start for it to pass. */
  dependent_tests: z.array(z.tuple([count, count])),
  /** Tests whose calls could not be traced. They are run for every function. */
  opaque_tests: testPositions,
  /** Source files that are already imported at the point where we fork a process for each edit. */
  preloaded: z.array(z.string()),
  tables: bulkRows,
});

const coverage: View = {
  name: 'coverage',
  comment: 'One row for each passing test that runs a function',
  columns: {
    repo: repoColumn('v.name'),
    function_id: ['v.function_id', 'The function'],
    test_id: ['t.test_id', 'The test'],
  },
  from: `(
      SELECT r.name, r.environment_id, c.function_id, unnest(c.tests) AS position
      FROM stored.current_repos r JOIN stored.coverage c USING (trace_id)
    ) v JOIN stored.tests t USING (environment_id, position)`,
};

const staticRecall: View = {
  name: 'static_recall',
  comment:
    'One row per screened repository. It compares the static call graph with the observed calls, which are the calls that the tests made',
  with: `ran AS (
      SELECT function_id FROM stored.current_repos JOIN stored.coverage USING (trace_id)
    ), edges AS (
      SELECT *, caller_id IN (FROM ran) AS caller_ran FROM calls
    )`,
  columns: {
    repo: repoColumn(),
    is_partial: [
      'any_value(r.is_partial OR r.environment_id IN (FROM stored.fallen_back))',
      'The calls of some tests could not be traced, so the observed calls and the coverage are lower bounds',
    ],
    observed_calls: ['count(*) FILTER (is_observed)', 'The number of edges that were observed in the tests'],
    static_calls: [
      'count(*) FILTER (is_static AND caller_ran)',
      'The number of static edges whose caller ran in the tests',
    ],
    recall: [
      'avg(is_static::INT) FILTER (is_observed)',
      'The share of the observed edges that are also in the static graph. Nested functions are included',
    ],
    confirmed: [
      'avg(is_observed::INT) FILTER (is_static AND caller_ran)',
      'Among the static edges whose caller ran, the share that were observed',
    ],
  },
  from: 'stored.current_repos r LEFT JOIN edges ON edges.repo = r.name WHERE r.trace_id IS NOT NULL GROUP BY r.name',
};

export const TRACE = {
  records: { trace },
  tables: {
    ...bulkTables('trace_id', TRACE_TABLES),
    traces: storedTable(trace, (record) => (record.completed ? [record] : []), {
      id: idSchema,
      ...trace.shape,
      preloaded: ['VARCHAR[]'],
      is_partial: ['BOOLEAN', '', ({ can_swap, opaque_tests }) => !can_swap || opaque_tests.length > 0],
    }),
  },
  views: [coverage, staticRecall],
} satisfies Subject;
