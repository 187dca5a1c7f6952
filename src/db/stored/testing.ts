import { isFastVerdict, type TESTING_RECORDS } from '../../core/records/testing.js';
import { TRACE_TABLES } from '../../core/trace-tables.js';
import { bulkTables, type StoredPart } from './part.js';

export const TESTING_PART: StoredPart<keyof typeof TESTING_RECORDS> = {
  tables: {
    ...bulkTables('trace_id', TRACE_TABLES),
    environments: 'id TEXT, python_version TEXT, installer TEXT, frozen TEXT',
    baselines: 'id TEXT, command TEXT, runs INT, seconds DOUBLE',
    baseline_tests:
      'environment_id TEXT, position INT, test_id TEXT, status TEXT, seconds DOUBLE, message TEXT',
    setup_failures: 'environment_id TEXT, outcome TEXT, message TEXT, "at" TEXT',
    repo_checks: 'id TEXT, environment_id TEXT, check_name TEXT, passed BOOL, detail TEXT, screenings TEXT[]',
    set_aside: 'environment_id TEXT, position INT, reason TEXT',
    traces:
      'id TEXT, environment_id TEXT, analysis_id TEXT, can_swap BOOL, is_partial BOOL, preloaded TEXT[]',
    screenings: `id TEXT, environment_id TEXT, function_id TEXT, outcome TEXT, route TEXT, failing INT[],
    seconds DOUBLE, is_fast BOOL`,
  },
  rowsOf: {
    environment: (environment) => ({
      environments: [{ ...environment, frozen: environment.frozen.join('\n') }],
    }),
    baseline: (baseline) => ({
      baselines: [baseline],
      baseline_tests: [
        ...baseline.tests.map((test, position) => ({ ...test, position, test_id: test.id })),
        ...baseline.collection_errors.map(({ test, message }) => ({
          test_id: test,
          status: 'uncollectable',
          message,
        })),
      ].map((row) => ({ ...row, environment_id: baseline.id })),
    }),
    setup_failure: (failure) => ({ setup_failures: [failure] }),
    repo_check: (check) => ({
      repo_checks: [{ screenings: [], ...check }],
      set_aside: (check.set_aside ?? []).map((row) => ({ ...row, environment_id: check.environment_id })),
    }),
    trace: (trace) => ({
      traces: trace.completed
        ? [{ ...trace, is_partial: !trace.can_swap || trace.opaque_tests.length > 0 }]
        : [],
    }),
    screening: ({ id, environment_id, functions }) => ({
      screenings: functions.map((row) => ({ ...row, id, environment_id, is_fast: isFastVerdict(row) })),
    }),
  },
  views: {
    tests: `
    SELECT t.* REPLACE (if(a.reason IS NULL, t.status, 'set_aside') AS status, coalesce(a.reason, t.message) AS message)
    FROM stored.baseline_tests t LEFT JOIN stored.set_aside a USING (environment_id, position)`,
    fallen_back:
      "SELECT environment_id FROM stored.repo_checks WHERE check_name = 'fast_path' AND NOT passed",
    // Two commands at once may both screen a function. A fresh run of the whole suite outranks the fast path.
    removals: `
    SELECT environment_id, function_id, s.route, s.seconds,
      coalesce(c.outcome, s.outcome) AS outcome,
      coalesce(c.failing, s.failing) AS failing,
      s.outcome AS screened_outcome,
      s.failing AS screened_failing,
      CASE WHEN s.is_fast THEN s.id END AS fast_screening_id,
      c.id IS NOT NULL AS is_confirmed
    FROM (
      FROM stored.screenings
      WHERE NOT is_fast OR environment_id NOT IN (FROM stored.fallen_back)
      QUALIFY row_number() OVER (PARTITION BY environment_id, function_id ORDER BY id) = 1
    ) s
    FULL JOIN (FROM stored.candidates WHERE method = 'remove' AND n_corruptions = 1 AND base_id IS NULL) c
      USING (environment_id, function_id)`,
  },
};
