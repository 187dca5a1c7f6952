// The fast path's results for some mutants of one function, and the test strength that is computed from such results.
import { z } from 'zod';
import { pick } from '../core/collections.js';
import { strength } from '../difficulty/features/strength.js';
import { count, editOutcome, functionField, idOf, idSchema, testPositions } from './fields.js';
import { type Subject, storedTable } from './table.js';
import { repoColumn, shown, type View } from './view.js';

const mutant = z.object({
  key: z.string(),
  mutator: z.string().describe('The mutator, which is the rule that made the change'),
  invariant: z
    .string()
    .describe('The kind of property that this mutator tends to break, such as boundary or ordering'),
  line: count.describe('The first line that changes'),
  before: z.string().describe('The text that the mutant removes'),
  after: z.string().describe('The text that the mutant inserts'),
  outcome: editOutcome.describe(
    'How the test run ended: completed, not_covered, broken_collection, timeout or crashed',
  ),
  /** The fast path stops counting at the job's limit. */
  failing_tests: count,
  /** Like `failing_tests`, but all the cases of a parametrized test count as one. */
  failing_functions: count,
  /** Null if the way that the tests were run does not give this information. */
  is_crash: z.boolean().nullable().describe('A test ends in an exception other than a failed assertion'),
  in_traceback: z.boolean().nullable().describe("A failing test's traceback passes through the function"),
});

const screening = z.object({
  repo_id: idOf('repo'),
  environment_id: idOf('environment'),
  function_id: functionField,
  mutants: z.array(mutant),
  /** False if each mutant got a run of the whole suite. Absent in older records. */
  is_fast: z.boolean().optional(),
  /** Set for a sample that measures test strength. Its runs stop at the first failing test, so its counts are too low. */
  is_sample: z.boolean().optional(),
  /** The tests that did not count, although they pass on the original code. */
  ungraded: testPositions.optional(),
});

const table = storedTable(screening, ({ mutants, ...rest }) => mutants.map((row) => ({ ...rest, ...row })), {
  id: idSchema,
  ...screening.shape,
  ...mutant.shape,
});

const { before, after, outcome, is_crash, in_traceback, ...place } = shown('x', table.columns);

const mutants: View = {
  name: 'mutants',
  comment:
    'One row per mutant that the fast path tried, whether or not it became a problem. The mutants of --test-strength are in strength_mutants',
  columns: {
    repo: repoColumn(),
    ...place,
    old_text: before,
    new_text: after,
    outcome,
    failing_tests: [
      "CASE WHEN x.outcome NOT IN ('timeout', 'crashed') THEN x.failing_tests END",
      'How many passing tests the mutant makes fail. Counting stops at 50, or at --min-failing if that is larger. NULL if the test run did not finish',
    ],
    is_crash,
    in_traceback,
  },
  from: `(FROM stored.mutants WHERE is_sample IS NULL QUALIFY row_number() OVER (PARTITION BY environment_id, function_id, key ORDER BY id) = 1) x
    JOIN stored.repos r ON r.id = x.repo_id`,
};

const strengthMutant = mutant.pick({ mutator: true, line: true, before: true, after: true }).extend({
  function_id: functionField,
  is_killed: z
    .boolean()
    .describe('A test that grades the problem fails, or the test run times out or crashes'),
});

export type StrengthMutant = z.infer<typeof strengthMutant>;

/** It is apart from the problem's own record, so it can be measured later and changes no id. */
const testStrength = z.object({
  problem_id: idOf('candidate'),
  environment_id: idOf('environment'),
  is_fast: z.boolean(),
  mutants: z.array(strengthMutant),
});

const strengths = storedTable(
  testStrength,
  ({ mutants, ...rest }) => [
    {
      ...rest,
      test_strength: mutants.length ? mutants.filter((one) => one.is_killed).length / mutants.length : null,
      test_strength_mutants: mutants.length,
    },
  ],
  { id: idSchema, ...testStrength.shape, ...strength.columns },
);

const strength_mutants = storedTable(
  testStrength,
  ({ id, mutants }) => mutants.map((row) => ({ ...row, id })),
  {
    id: idSchema,
    ...strengthMutant.shape,
  },
);

const sampled = shown('x', strength_mutants.columns);

const strengthMutants: View = {
  name: 'strength_mutants',
  comment: "One row per mutant in the sample from which a problem's test_strength is computed",
  columns: {
    problem_id: ['s.problem_id', 'The problem'],
    ...pick(sampled, 'function_id', 'mutator', 'line'),
    old_text: sampled.before,
    new_text: sampled.after,
    is_killed: sampled.is_killed,
  },
  from: `stored.strength_mutants x JOIN stored.current_strengths s USING (id)
    WHERE s.problem_id IN (SELECT problem_id FROM stored.set_problems)`,
};

export const MUTANT = {
  records: { mutant_screening: screening, test_strength: testStrength },
  tables: { mutants: table, strengths, strength_mutants },
  internalViews: {
    // Runs of the whole suite come before the fast path, which does not count where a check found it to be wrong.
    current_strengths: `FROM stored.strengths WHERE NOT is_fast OR environment_id NOT IN (FROM stored.fallen_back)
    QUALIFY row_number() OVER (PARTITION BY problem_id ORDER BY is_fast) = 1`,
  },
  views: [mutants, strengthMutants],
} satisfies Subject;
