// Which of a function's mutants to try first, and which of those tried is the subtlest.
import { groupBy } from '../core/collections.js';
import { seededOrder } from '../core/random.js';
import type { RecordBody } from '../schema/subjects.js';
import { type Rejection, rejectionOf } from './rejection.js';

export type ScreenedMutant = RecordBody<'mutant_screening'>['mutants'][number];

export interface Threshold {
  failing: number;
  /** The least number of failing test functions. Two leave one to hide and one to show. */
  testFunctions: number;
}

/** Mutators take turns, so that one with many sites does not crowd out the rest. */
export function inTryingOrder<T extends { key: string; mutator: string }>(
  mutants: T[],
  seed: number,
  functionId: string,
): T[] {
  const shuffled = seededOrder(mutants, seed, ({ key }) => `${functionId} ${key}`);
  const byMutator = seededOrder(
    [...groupBy(shuffled, ({ mutator }) => mutator)],
    seed,
    ([name]) => `${functionId} ${name}`,
  );
  return byMutator
    .flatMap(([, own]) => own.map((mutant, turn) => ({ mutant, turn })))
    .sort((a, b) => a.turn - b.turn)
    .map(({ mutant }) => mutant);
}

/** The fast path stops here. A mutant that fails more is the last choice however many it fails. */
export const enoughFailing = (minFailing: number): number => Math.max(50, minFailing);

export function faultOf(mutant: ScreenedMutant, least: Threshold): Rejection | undefined {
  const rejection = rejectionOf(mutant.outcome, mutant.failing_tests, least.failing);
  const wasCut = mutant.failing_tests >= enoughFailing(least.failing);
  return (
    rejection ?? (!wasCut && mutant.failing_functions < least.testFunctions ? 'one_test_function' : undefined)
  );
}

/** 0 for a wrong answer with no trail. A traceback through the function gives away more than a crash elsewhere. */
export function blatancyOf({
  outcome,
  is_crash,
  in_traceback,
}: Pick<ScreenedMutant, 'outcome' | 'is_crash' | 'in_traceback'>): number {
  return 4 * Number(outcome !== 'completed') + 2 * Number(in_traceback ?? false) + Number(is_crash ?? false);
}

/** Those that fail enough tests, the subtlest first. Ties keep the order in which they were tried. */
export function subtlestFirst(mutants: ScreenedMutant[], least: Threshold): ScreenedMutant[] {
  return mutants
    .filter((mutant) => !faultOf(mutant, least))
    .sort((a, b) => blatancyOf(a) - blatancyOf(b) || a.failing_tests - b.failing_tests);
}
