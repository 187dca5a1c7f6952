// Decides the order in which a function's mutants are tried, and ranks the tried mutants by how hard they are to
// notice.
import { groupBy } from '../core/collections.js';
import { seededOrder } from '../core/random.js';
import type { RecordBody } from '../schema/subjects.js';
import { type Rejection, rejectionOf } from './rejection.js';

export type ScreenedMutant = RecordBody<'mutant_screening'>['mutants'][number];

export interface Threshold {
  failing: number;
  /** The minimum number of failing test functions. With two, one can be held out and the other shown. */
  testFunctions: number;
}

/** Mutators take turns, so that a mutator that applies in many places does not use up all the tries. */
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

/**
 * The fast path stops after this many failing tests. A mutant that fails more is a last choice, whatever the exact
 * number.
 */
export const enoughFailing = (minFailing: number): number => Math.max(50, minFailing);

export function faultOf(mutant: ScreenedMutant, least: Threshold): Rejection | undefined {
  const rejection = rejectionOf(mutant.outcome, mutant.failing_tests, least.failing);
  const wasCut = mutant.failing_tests >= enoughFailing(least.failing);
  return (
    rejection ?? (!wasCut && mutant.failing_functions < least.testFunctions ? 'one_test_function' : undefined)
  );
}

/**
 * How obvious a mutant is. It is 0 if the mutant only gives a wrong answer. A traceback that includes the function
 * reveals more than a crash elsewhere, so it scores higher.
 */
export function obviousnessOf({
  outcome,
  is_crash,
  in_traceback,
}: Pick<ScreenedMutant, 'outcome' | 'is_crash' | 'in_traceback'>): number {
  return 4 * Number(outcome !== 'completed') + 2 * Number(in_traceback ?? false) + Number(is_crash ?? false);
}

/** The mutants that fail enough tests, with the least obvious first. Ties keep the order in which they were tried. */
export function subtlestFirst(mutants: ScreenedMutant[], least: Threshold): ScreenedMutant[] {
  return mutants
    .filter((mutant) => !faultOf(mutant, least))
    .sort((a, b) => obviousnessOf(a) - obviousnessOf(b) || a.failing_tests - b.failing_tests);
}
