// Which tests fail when a function's body is removed.
import { z } from 'zod';
import { editOutcome, functionField, idOf, idSchema, testPositions } from './fields.js';
import { type Subject, storedTable } from './table.js';
import { repoColumn, shown, type View } from './view.js';

const removal = z.object({
  function_id: functionField,
  outcome: editOutcome.describe(
    'The result of trying the removal: completed, not_covered, unchanged, broken_collection, timeout, crashed or invalid',
  ),
  route: z
    .enum(['none', 'swap', 'import', 'fresh'])
    .describe(
      'How the tests were run: none (no run was needed), swap, import or fresh. docs/methods/test-engine.md describes these routes',
    ),
  failing: testPositions,
  seconds: z.number().describe('The time that screening this function took'),
});

const screening = z.object({ environment_id: idOf('environment'), functions: z.array(removal) });

/** Whether a removal's verdict came from the fast path, and not from a run of the whole suite. */
export const isFastVerdict = ({ route, outcome }: { route: string | null; outcome: string }): boolean =>
  route === 'swap' || route === 'import' || outcome === 'not_covered';

const table = storedTable(
  screening,
  ({ id, environment_id, functions }) => functions.map((row) => ({ ...row, id, environment_id })),
  {
    id: idSchema,
    environment_id: idSchema,
    ...removal.shape,
    failing: ['INTEGER[]'],
    is_fast: ['BOOLEAN', '', (row) => isFastVerdict(row)],
  },
);

const { function_id, outcome, ...rest } = shown('x', table.columns);

const screenings: View = {
  name: 'screenings',
  comment: 'One row per function whose removal was tried',
  columns: {
    repo: repoColumn(),
    function_id,
    outcome,
    failing_tests: [
      "CASE WHEN x.outcome NOT IN ('timeout', 'crashed', 'invalid') THEN len(x.failing)::INT END",
      "How many passing tests fail when the function's body is removed. NULL if the test run did not finish",
    ],
    is_confirmed: [
      "x.is_confirmed OR x.route = 'fresh'",
      'The result comes from a fresh run of the whole test suite, and not from the fast path',
    ],
    fast_path_agreed: [
      `CASE WHEN x.is_confirmed THEN replace(x.screened_outcome, 'not_covered', 'completed') = x.outcome
        AND (x.outcome = 'timeout' OR x.screened_failing = x.failing) END`,
      'The fast path gave the same outcome and failing tests as the fresh run. NULL unless both ran',
    ],
    ...rest,
  },
  from: 'stored.current_repos r JOIN stored.removals x USING (environment_id)',
};

const removalFailures: View = {
  name: 'removal_failures',
  comment: "One row for each test that fails when a function's body is removed",
  columns: {
    repo: repoColumn('x.name'),
    function_id,
    test_id: ['t.test_id', 'The test'],
  },
  from: `(
      SELECT r.name, environment_id, function_id, unnest(failing) AS position
      FROM stored.current_repos r JOIN stored.removals USING (environment_id)
      WHERE outcome IN ('completed', 'broken_collection')
    ) x JOIN stored.tests t USING (environment_id, position)`,
};

export const SCREENING = {
  records: { screening },
  tables: { screenings: table },
  internalViews: {
    // Two commands that run at the same time may both screen a function, so we keep one row. If a fresh run of the
    // whole suite exists, its result replaces the fast path's result.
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
    FULL JOIN (FROM stored.candidates WHERE method = 'remove' AND n_corruptions = 1 AND relation IS DISTINCT FROM 'region' AND base_id IS NULL) c
      USING (environment_id, function_id)`,
  },
  views: [screenings, removalFailures],
} satisfies Subject;
