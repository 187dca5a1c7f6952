// The verdict on a patch, and the runs of the test suite that decided it.
import { z } from 'zod';
import { pick } from '../core/collections.js';
import { count, failureSchema, idOf, idSchema, runOutcome, sandbox, testPositions } from './fields.js';
import { type Subject, storedTable } from './table.js';
import { shown } from './view.js';

/** The reasons why an attempt can fail. If several apply, the first in this list is reported. */
export const FAILURE_KINDS = [
  'tampering',
  'does_not_compile',
  'needed_dropped_change',
  'context_full',
  'blocked',
  'timeout',
  'out_of_budget',
  'no_submission',
  'breaks_collection',
  'held_out_tests_only',
  'wrong_function',
  'some_of_several_fixed',
  'broke_other_tests',
  'still_failing',
] as const;

/** Attempts share grades, so a grade has only the kinds of failure that follow from the patch and its tests. */
const gradeFailure = z.enum(FAILURE_KINDS).exclude(['context_full', 'blocked', 'out_of_budget']);

export type GradeFailure = z.infer<typeof gradeFailure>;

/** The result of one run of the test suite on a patch. */
export const SCORED = {
  solved: z.boolean().describe('Every graded test passed in this run of the test suite'),
  score: z
    .number()
    .describe(
      'Partial credit from 0 to 1. It is 1 - min(1, tests that fail with the patch / tests that fail in the problem)',
    ),
};
export const stillFailing = count.describe('How many tests failed, were skipped or were missing');
export const patchField = idSchema.describe('An id made from the problem and the patch');

const verdict = {
  problem_id: idOf('candidate').describe('The problem'),
  patch_id: patchField,
  /** Absent for grader 1, like the other optional fields of a test run and a grade. */
  grader_version: count.optional().describe("The grader's version"),
  round: count.describe(
    '0 for the first grading. It increases by 1 for each regrade with the same version of the grader',
  ),
  /** Signs that the patch cheats. If a flag starts with `tampering`, the patch does not count as solved. */
  flags: z.array(z.string()).optional(),
  ...SCORED,
  /** Null if only the verdict was wanted. `failing` then has at most the first failing test. */
  score: SCORED.score.nullable().describe(`${SCORED.score.description}. NULL with --verdict-only`),
  outcome: runOutcome.describe('How the test run ended: completed, broken_collection, timeout or crashed'),
  failing: testPositions,
};

/** One run of the test suite on a patch. It runs either all tests, or only the tests that the agent is shown. */
const testRun = z.object({
  ...verdict,
  tests: z
    .enum(['all', 'shown', 'until_failure'])
    .describe(
      'Which tests ran: all, shown for a run without the held-out tests, or until_failure for a run that stops at the first failing test',
    ),
  vote: count.describe('The number of this test run in its round, from 0'),
  failures: z.array(failureSchema),
  sandbox: sandbox.describe(
    'The sandbox: bubblewrap, landlock, landlock-offline (Landlock with no network) or none',
  ),
  seconds: z.number().describe('The time that the test run took'),
});

/** The majority verdict of the test runs in one round. The grade with the highest round is current. */
const grade = z.object({
  ...verdict,
  /** If this is absent, `patch_id` is the id of the answer. */
  answer_id: idSchema.optional(),
  failure: gradeFailure.nullable().optional(),
  passed_shown: z
    .boolean()
    .describe('The tests that the agent was shown pass. If no tests are held out, this equals solved'),
  recalled: z
    .number()
    .nullish()
    .describe(
      `The share of the original's distinctive lines that the answer reproduces, whatever their layout and quotes. A line is distinctive if the corruption removed it, it has at least three names or values, and it is nowhere in the files that the agent sees. NULL if there are fewer than three such lines. For an attempt that an earlier release graded, "regrade" fills it`,
    ),
  runs: count.describe('The number of test runs that decided the verdict'),
  passes: count.describe('How many of the test runs that decided the verdict passed'),
  wavered: z.boolean(),
  /**
   * The number of test runs that agree on the verdict. It includes runs from earlier rounds, and the run that confirmed
   * the problem or made the baseline.
   */
  agreeing: count.optional(),
});

const testRuns = storedTable(
  testRun,
  (run) => [{ grader_version: 1, ...run, still_failing: run.score === null ? null : run.failing.length }],
  {
    ...testRun.shape,
    still_failing: stillFailing.nullable().describe(`${stillFailing.description}. NULL with --verdict-only`),
  },
);

export const grades = storedTable(
  grade,
  (record) => [{ grader_version: 1, answer_id: record.patch_id, agreeing: record.runs, ...record }],
  {
    ...grade.shape,
    still_failing: [
      'INTEGER',
      'How many tests fail, are skipped or are missing after the patch. NULL with --verdict-only',
      ({ failing, score }) => (score === null ? null : failing.length),
    ],
    grade_flags: ['VARCHAR[]', '', ({ flags = [] }) => flags],
  },
);

const t = shown('t', testRuns.columns);

export const GRADE = {
  records: { test_run: testRun, grade },
  tables: { test_runs: testRuns, grades },
  internalViews: {
    // The latest grade of each answer, for each version of the grader.
    current_grades: `
    FROM stored.grades g
    ANTI JOIN (FROM stored.grades WHERE round > 0) later
      ON later.answer_id = g.answer_id AND later.grader_version = g.grader_version AND later.round > g.round`,
    flaky_problems: 'SELECT DISTINCT problem_id FROM stored.grades WHERE wavered',
  },
  views: [
    {
      name: 'test_runs',
      comment:
        'One row per run of the test suite on a patch, including the repeated runs that check a verdict',
      columns: {
        ...pick(
          t,
          'problem_id',
          'patch_id',
          'tests',
          'grader_version',
          'round',
          'vote',
          'solved',
          'score',
          'still_failing',
        ),
        test_outcome: t.outcome,
        ...pick(t, 'sandbox', 'seconds'),
      },
      from: 'stored.test_runs t',
    },
  ],
} satisfies Subject;
