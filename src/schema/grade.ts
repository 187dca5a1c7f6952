// The verdict on a patch, and the runs of the test suite behind it.
import { z } from 'zod';
import { pick } from '../core/collections.js';
import { count, failureSchema, idOf, idSchema, runOutcome, sandbox, testPositions } from './fields.js';
import { type Subject, storedTable } from './table.js';
import { shown } from './view.js';

/** Why an attempt failed. The first that holds is given. */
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

/** Attempts share grades, so a grade has only the kinds that the patch and its tests can tell. */
const gradeFailure = z.enum(FAILURE_KINDS).exclude(['context_full', 'blocked', 'out_of_budget']);

export type GradeFailure = z.infer<typeof gradeFailure>;

/** What one run of the suite says of a patch. */
export const SCORED = {
  solved: z.boolean().describe('Every test passed in this one run'),
  score: z.number().describe('1 - min(1, failing now / failing in the problem)'),
};
export const stillFailing = count.describe('Tests that failed, were skipped or were missing');
export const patchField = idSchema.describe('From the problem and the patch');

const verdict = {
  problem_id: idOf('candidate').describe('The problem'),
  patch_id: patchField,
  /** Absent for grader 1, like the other optional fields of a test run and a grade. */
  grader_version: count.optional().describe("The grader's version"),
  round: count.describe('0, and one more for each regrade within one version'),
  /** Evidence of a shortcut. A flag that starts with `tampering` means that the patch is not solved. */
  flags: z.array(z.string()).optional(),
  ...SCORED,
  outcome: runOutcome.describe('completed, broken_collection, timeout or crashed'),
  failing: testPositions,
};

/** One run of the suite on a patch: of all tests, or of those that the agent is shown. */
const testRun = z.object({
  ...verdict,
  tests: z.enum(['all', 'shown']).describe('all, or shown for a run without the held-out tests'),
  vote: count.describe('Its place in the round, from 0'),
  failures: z.array(failureSchema),
  sandbox: sandbox.describe('bubblewrap, landlock, landlock-offline (with the network shut) or none'),
  seconds: z.number().describe('The time that it took'),
});

/** The majority of a round's runs. The highest round is current. */
const grade = z.object({
  ...verdict,
  /** Where it is absent, `patch_id` names the answer. */
  answer_id: idSchema.optional(),
  failure: gradeFailure.nullable().optional(),
  passed_shown: z
    .boolean()
    .describe('The tests that the agent was shown pass. Without held-out tests, solved'),
  runs: count.describe('Test runs behind the verdict'),
  passes: count.describe('Those of them that passed'),
  wavered: z.boolean(),
  /** Runs that agree on the verdict, with those of earlier rounds, and the one that made the problem or the baseline. */
  agreeing: count.optional(),
});

const testRuns = storedTable(
  testRun,
  (run) => [{ grader_version: 1, ...run, still_failing: run.failing.length }],
  {
    ...testRun.shape,
    still_failing: stillFailing,
  },
);

export const grades = storedTable(
  grade,
  (record) => [{ grader_version: 1, answer_id: record.patch_id, agreeing: record.runs, ...record }],
  {
    ...grade.shape,
    still_failing: [
      'INTEGER',
      'Tests that fail, are skipped or are missing after the patch',
      ({ failing }) => failing.length,
    ],
    grade_flags: ['VARCHAR[]', '', ({ flags = [] }) => flags],
  },
);

const t = shown('t', testRuns.columns);

export const GRADE = {
  records: { test_run: testRun, grade },
  tables: { test_runs: testRuns, grades },
  internalViews: {
    // For each answer and each grader.
    current_grades: `
    FROM stored.grades g
    ANTI JOIN (FROM stored.grades WHERE round > 0) later
      ON later.answer_id = g.answer_id AND later.grader_version = g.grader_version AND later.round > g.round`,
    flaky_problems: 'SELECT DISTINCT problem_id FROM stored.grades WHERE wavered',
  },
  views: [
    {
      name: 'test_runs',
      comment: 'One row per run of the suite on a patch, with every vote',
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
