// What the fast path made of some mutants of one function.
import { z } from 'zod';
import { count, editOutcome, functionField, idOf, idSchema } from './fields.js';
import { type Subject, storedTable } from './table.js';
import { repoColumn, shown, type View } from './view.js';

const mutant = z.object({
  key: z.string(),
  mutator: z.string().describe('The mutator'),
  invariant: z.string().describe('The invariant that this mutator tends to break'),
  line: count.describe('The first line that changes'),
  before: z.string().describe('The text that it takes out'),
  after: z.string().describe('The text that it puts in'),
  outcome: editOutcome.describe('completed, not_covered, broken_collection, timeout or crashed'),
  /** The fast path stops counting at the job's limit. */
  failing_tests: count,
  /** The same, with the cases of a parametrized test counted once. */
  failing_functions: count,
  /** Null where the route that it took does not say. */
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
      'Passing tests that it fails, counted no further than 50 or --min-failing. NULL where the run did not finish',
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
