import type { TESTING_RECORDS } from '../../core/records/testing.js';
import { TRACE_TABLES } from '../../core/trace-tables.js';
import { bulkTables, type StoredPart } from './part.js';

export const TESTING_PART: StoredPart<keyof typeof TESTING_RECORDS> = {
  tables: {
    ...bulkTables('trace_id', TRACE_TABLES),
    environments: 'id TEXT, python_version TEXT, installer TEXT, frozen TEXT',
    baselines: 'id TEXT, command TEXT, runs INT, seconds DOUBLE',
    tests: 'environment_id TEXT, position INT, test_id TEXT, status TEXT, seconds DOUBLE, message TEXT',
    setup_failures: 'environment_id TEXT, outcome TEXT, message TEXT, "at" TEXT',
    traces:
      'id TEXT, environment_id TEXT, analysis_id TEXT, can_swap BOOL, is_partial BOOL, preloaded TEXT[]',
    screenings: `id TEXT, environment_id TEXT, function_id TEXT, outcome TEXT, route TEXT, failing INT[],
    seconds DOUBLE`,
  },
  rowsOf: {
    environment: (environment) => ({
      environments: [{ ...environment, frozen: environment.frozen.join('\n') }],
    }),
    baseline: (baseline) => ({
      baselines: [baseline],
      tests: [
        ...baseline.tests.map((test, position) => ({ ...test, position, test_id: test.id })),
        ...baseline.collection_errors.map(({ test, message }) => ({
          test_id: test,
          status: 'uncollectable',
          message,
        })),
      ].map((row) => ({ ...row, environment_id: baseline.id })),
    }),
    setup_failure: (failure) => ({ setup_failures: [failure] }),
    trace: (trace) => ({
      traces: trace.completed
        ? [{ ...trace, is_partial: !trace.can_swap || trace.opaque_tests.length > 0 }]
        : [],
    }),
    screening: ({ id, environment_id, functions }) => ({
      screenings: functions.map((row) => ({ ...row, id, environment_id })),
    }),
  },
  views: {
    // Two commands at once may both screen a function. A fresh run of the whole suite outranks the fast path.
    removals: `
    SELECT environment_id, function_id, s.route, s.seconds,
      coalesce(c.outcome, s.outcome) AS outcome,
      coalesce(c.failing, s.failing) AS failing,
      s.outcome AS screened_outcome,
      s.failing AS screened_failing,
      c.id IS NOT NULL AS is_confirmed
    FROM (
      FROM stored.screenings QUALIFY row_number() OVER (PARTITION BY environment_id, function_id ORDER BY id) = 1
    ) s
    FULL JOIN (FROM stored.candidates WHERE method = 'remove' AND n_corruptions = 1 AND base_id IS NULL) c
      USING (environment_id, function_id)`,
  },
};
