// Features that measure how clearly the test failures that an agent sees point to the bug.
import { isCrash, passesThrough } from '../measures/tracebacks.js';
import type { Clues, ConfirmedBug, Family } from './family.js';

/** The view `problem_parts` has these columns for each function. The view `problems` has them for the whole problem. */
export const clueColumns = (ofSeveral = '') =>
  ({
    test_distance: [
      'INTEGER',
      `The fewest calls from a failing test that the agent sees to the corrupted function. A direct call gives 1${ofSeveral}. If the calls pass through a library, the true distance may be larger. NULL if none of these tests was seen to run the function`,
    ],
    ochiai_rank: [
      'DOUBLE',
      `The rank of the corrupted function among all functions by Ochiai score, using only the tests that the agent sees. The score is high for a function that is run mostly by failing tests. Rank 1 is the most suspicious, and tied functions share their mean rank${ofSeveral}`,
    ],
    in_traceback: [
      'BOOLEAN',
      'True if a corrupted function is in the traceback of one of the first ten failures that the agent sees',
    ],
  }) as const;

const columns = {
  ...clueColumns('. With several corruptions, this is the largest value'),
  is_crash: [
    'BOOLEAN',
    'True if one of the first ten failures that the agent sees is not a failed assertion, or if the test run did not complete normally',
  ],
  functions_run: [
    'INTEGER',
    'The number of distinct functions that the failing tests run on the original code. Only the tests that the agent sees are counted',
  ],
} as const;

/** Returns the clues for each corrupted function. */
export function cluesOf({ targets, spectrum, shownFailing, heldOut, failures }: ConfirmedBug): Clues[] {
  const rankOf = spectrum?.ochiaiRanks(shownFailing, heldOut);
  return targets.map((target) => ({
    test_distance: spectrum?.distanceTo(target.function_id, shownFailing) ?? null,
    ochiai_rank: rankOf?.(target.function_id) ?? null,
    in_traceback: failures.some((failure) => passesThrough(failure, target)),
  }));
}

/** An agent must find every corruption, so the problem gets the value of the corruption that is hardest to find. */
const worst = (values: (number | null)[]): number | null =>
  values.includes(null) ? null : Math.max(...(values as number[]));

export const clues = {
  name: 'clues',
  columns,
  ofBug: ({ outcome, failures, spectrum, shownFailing }) => ({
    is_crash: outcome !== 'completed' || failures.some(isCrash),
    functions_run: spectrum?.functionsRunBy(shownFailing) ?? null,
  }),
  ofProblem: ({ parts }) => ({
    test_distance: worst(parts.map((part) => part.test_distance)),
    ochiai_rank: worst(parts.map((part) => part.ochiai_rank)),
    in_traceback: parts.some((part) => part.in_traceback),
  }),
} satisfies Family<typeof columns>;
