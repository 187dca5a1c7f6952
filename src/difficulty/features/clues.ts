// How far the failures that an agent sees are from the bug.
import { isCrash, passesThrough } from '../measures/tracebacks.js';
import type { Clues, ConfirmedBug, Family } from './family.js';

/** The view `problem_parts` has these for each function, and `problems` has them for the whole problem. */
export const clueColumns = (ofSeveral = '') =>
  ({
    test_distance: [
      'INTEGER',
      `The fewest calls from a shown failing test to the function: 1 where the test calls it${ofSeveral}. A lower bound where a library makes a call. NULL where none was seen to run it`,
    ],
    ochiai_rank: [
      'DOUBLE',
      `The function's mid-rank, from 1, by Ochiai suspiciousness over the shown tests${ofSeveral}`,
    ],
    in_traceback: [
      'BOOLEAN',
      'A corrupted function is in the traceback of one of the first ten shown failures',
    ],
  }) as const;

const columns = {
  ...clueColumns('. The largest of several'),
  is_crash: ['BOOLEAN', 'One of the first ten shown failures is not a failed assertion'],
  functions_run: ['INTEGER', 'Distinct functions that the shown failing tests run on the clean code'],
} as const;

/** One for each target. */
export const cluesOf = ({ targets, spectrum, shownFailing, heldOut, failures }: ConfirmedBug): Clues[] =>
  targets.map((target) => ({
    test_distance: spectrum?.distanceTo(target.function_id, shownFailing) ?? null,
    ochiai_rank: spectrum?.ochiaiRank(target.function_id, shownFailing, heldOut) ?? null,
    in_traceback: failures.some((failure) => passesThrough(failure, target)),
  }));

/** Every corruption must be found, so the hardest one speaks for the problem. */
const worst = (values: (number | null)[]): number | null =>
  values.includes(null) ? null : Math.max(...(values as number[]));

export const clues = {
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
