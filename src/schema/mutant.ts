// The fast path's results for some mutants of one function.
import { z } from 'zod';
import { count, editOutcome, functionField, idOf, idSchema } from './fields.js';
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
});

const table = storedTable(screening, ({ mutants, ...rest }) => mutants.map((row) => ({ ...rest, ...row })), {
  id: idSchema,
  ...screening.shape,
  ...mutant.shape,
});

const { before, after, outcome, is_crash, in_traceback, ...place } = shown('x', table.columns);

const mutants: View = {
  name: 'mutants',
  comment: 'One row per mutant that the fast path tried, whether or not it became a problem',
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
  from: `(FROM stored.mutants QUALIFY row_number() OVER (PARTITION BY environment_id, function_id, key ORDER BY id) = 1) x
    JOIN stored.repos r ON r.id = x.repo_id`,
};

export const MUTANT = {
  records: { mutant_screening: screening },
  tables: { mutants: table },
  views: [mutants],
} satisfies Subject;
