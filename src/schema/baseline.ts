// A repository's environment, and how its test suite behaves there on the unchanged code.
import { z } from 'zod';
import { omit } from '../core/collections.js';
import { count, failureSchema, idOf, idSchema, nullableText, sandbox } from './fields.js';
import { referring } from './references.js';
import { lines, type Subject, storedTable } from './table.js';
import { repoColumn, shown, type View, type ViewColumn } from './view.js';

const environment = z.object({
  python_version: z.string().describe('The version of Python in the environment'),
  installer: z.enum(['uv', 'pip']),
  frozen: z.array(z.string()),
  notes: z.array(z.string()),
  /** The names of the packages in `frozen` that the project does not list for its code or its tests. */
  added_packages: z.array(z.string()).optional(),
  /** The paths in the snapshot of the packages that are installed from it, other than the project at its root. */
  local_packages: z.array(z.string()).optional(),
  lock_file: z.string().optional().describe('The lock file whose versions were installed, if there is one'),
  dependency_date: z
    .string()
    .optional()
    .describe(
      'The day of the release, if its dependencies have the versions of that day because newer versions failed',
    ),
});

const test = z.object({
  id: z.string(),
  /** `set_aside` is never stored in a baseline. The view takes it from a repository check. */
  status: z
    .enum(['passing', 'failing', 'skipped', 'flaky', 'unstable_id', 'set_aside'])
    .describe(
      'passing, failing, skipped, flaky, unstable_id, set_aside or uncollectable. Only passing tests are graded',
    ),
  seconds: z.number().describe("The test's longest time in any baseline run, including set-up and teardown"),
  message: nullableText.describe('Why the test failed or was set aside'),
  /** A later run may skip at most this many of the test's subtests. */
  skipped_subtests: count.optional(),
});

const baseline = referring(
  z.object({
    runs: count.describe('How many times the test suite ran, each time with a different hash seed'),
    /** The time limits of later runs are computed from this time. */
    seconds: z.number().describe('The time of the slowest baseline run'),
    command: z.string().describe('The test command'),
    sandbox,
    /** The number of pytest sessions that the test command starts. */
    sessions: count,
    /** Whether test ids start at the repository's root. If not, two sessions with different roots could share an id. */
    has_full_ids: z.boolean().optional(),
    /** Source files that the tests were seen to import from the work tree. */
    imported: z.array(z.string()),
    /** Test files that pytest cannot collect, with the cause. */
    collection_errors: z.array(failureSchema),
    tests: z.array(test),
    /** Why so many tests fail, if fewer than 90% pass. */
    warning: z.string().optional(),
  }),
  { refersTo: 'environment', idIn: ({ id }: { id: string }) => id },
);

/** Why a repository has no usable baseline. It is stored only for `status`, and the next command tries again. */
const setupFailure = z.object({
  environment_id: idOf('environment'),
  outcome: z.string(),
  message: z.string(),
  at: z.string(),
});

const tables = {
  environments: storedTable(environment, (record) => [record], {
    id: idSchema,
    ...environment.shape,
    frozen: [
      'VARCHAR',
      'The installed packages, with one name==version on each line',
      ({ frozen }) => frozen.join('\n'),
    ],
    added_packages: [
      'VARCHAR',
      'The packages that we added because the tests need them, although the test requirements do not list them. One on each line',
      ({ added_packages }) => lines(added_packages),
    ],
    local_packages: [
      'VARCHAR',
      'The other packages that were installed from the snapshot, such as the members of a uv workspace. One path on each line',
      ({ local_packages }) => lines(local_packages),
    ],
    install_notes: [
      'VARCHAR',
      'What could not be installed as the project states it. One note on each line',
      ({ notes }) => lines(notes),
    ],
  }),
  baselines: storedTable(baseline, (record) => [record], { id: idSchema, ...baseline.shape }),
  baseline_tests: storedTable(
    baseline,
    ({ id, tests, collection_errors }) =>
      [
        ...tests.map((test, position) => ({ ...test, position, test_id: test.id })),
        ...collection_errors.map(({ test, message }) => ({
          test_id: test,
          status: 'uncollectable',
          message,
        })),
      ].map((row) => ({ ...row, environment_id: id })),
    {
      environment_id: idSchema,
      position: count,
      test_id: ['VARCHAR', "pytest's node id"],
      ...omit(test.shape, 'id'),
    },
  ),
  setup_failures: storedTable(setupFailure, (record) => [record], setupFailure.shape),
};

const testsThatAre = (statuses: string, comment: string): ViewColumn => [
  `CASE WHEN b.id IS NOT NULL THEN (SELECT count(*) FROM stored.tests t WHERE t.environment_id = b.id AND t.status IN (${statuses})) END`,
  comment,
];

const baselines: View = {
  name: 'baselines',
  comment: 'One row per repository, with its environment and the results of its tests on the unchanged code',
  columns: {
    repo: repoColumn(),
    outcome: [
      "CASE WHEN b.id IS NOT NULL THEN 'usable' ELSE x.outcome END",
      'usable, or the reason why the baseline is not usable: install_failed, no_tests, no_passing_tests, wrong_import, broken_collection, timeout or crashed. NULL before the first try',
    ],
    message: [
      'CASE WHEN b.id IS NULL THEN x.message ELSE b.warning END',
      'The error message, if the baseline is not usable. If it is usable but fewer than 90% of the tests pass, why the others fail',
    ],
    passing_tests: testsThatAre("'passing'", 'Tests that passed in every run. Only these are graded'),
    failing_tests: testsThatAre("'failing'", 'Tests that failed in every run'),
    flaky_tests: testsThatAre("'flaky', 'unstable_id'", 'Tests whose outcome or id changed between runs'),
    skipped_tests: testsThatAre("'skipped'", 'Tests that are skipped or expected to fail'),
    set_aside_tests: testsThatAre(
      "'set_aside'",
      'Tests that pass, but are not graded because they fail after a harmless edit, such as renaming a variable',
    ),
    uncollectable_files: testsThatAre("'uncollectable'", 'Test files that pytest cannot collect'),
    ...shown('b', tables.baselines.columns),
    ...shown('e', tables.environments.columns),
  },
  from: `stored.current_repos r
    LEFT JOIN stored.environments e ON e.id = r.environment_id
    LEFT JOIN stored.baselines b ON b.id = r.environment_id
    LEFT JOIN (
      FROM stored.setup_failures QUALIFY row_number() OVER (PARTITION BY environment_id ORDER BY "at" DESC) = 1
    ) x ON x.environment_id = r.environment_id`,
};

const tests: View = {
  name: 'tests',
  comment: "One row per test in a repository's baseline, and per test file that pytest cannot collect",
  columns: { repo: repoColumn(), ...shown('t', tables.baseline_tests.columns) },
  from: 'stored.current_repos r JOIN stored.tests t USING (environment_id)',
};

export const BASELINE = {
  records: { environment, baseline, setup_failure: setupFailure },
  tables,
  internalViews: {
    tests: `
    SELECT t.* REPLACE (if(a.reason IS NULL, t.status, 'set_aside') AS status, coalesce(a.reason, t.message) AS message)
    FROM stored.baseline_tests t LEFT JOIN stored.set_aside a USING (environment_id, position)`,
  },
  views: [baselines, tests],
} satisfies Subject;
