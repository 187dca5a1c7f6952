// Ranks several agents that tried the same problems. Each pair is tested, and the tests give the rank intervals.
import { sum } from '../core/collections.js';
import { MAX_EXACT_STEPS, signFlipTest } from './paired.js';
import { holm } from './two-samples.js';

/** The work that the exact tests of all pairs may take together. A test that needs more than its share is approximate. */
const ALL_STEPS = 3e9;
/** Sums of fractions that differ by less than this differ only by rounding. */
const TIE = 1e-9;

export interface PairTest {
  /** Positions in the list of agents. `a` is below `b` in the ranking, or they are tied. */
  a: number;
  b: number;
  p: number;
  exact: boolean;
  p_holm: number;
  significant: boolean;
}

export interface Rank {
  /** 1 plus the number of agents with a higher rate, so agents with the same rate share a rank. */
  rank: number;
  /** The best and the worst rank that the tests allow. These 95% intervals hold for all agents at once. */
  rank_low: number;
  rank_high: number;
}

export const differencesBetween = (a: readonly number[], b: readonly number[]): number[] =>
  b.map((value, at) => value - (a[at] as number));

/**
 * `scores` has each agent's mean on each problem. An interval leaves out one rank for each agent that is significantly
 * better or worse. So it can miss the true rank only if a test is wrong, and Holm's correction limits that chance.
 */
export function rankScores(scores: readonly (readonly number[])[]): { ranks: Rank[]; tests: PairTest[] } {
  const totals = scores.map((own) => sum(own));
  const isAbove = (one: number, other: number): boolean =>
    (totals[one] as number) > (totals[other] as number) + TIE;
  const pairs = scores.flatMap((_, first) =>
    scores.flatMap((_, second) => {
      if (second <= first) return [];
      return isAbove(second, first) ? { a: first, b: second } : { a: second, b: first };
    }),
  );
  const steps = Math.min(MAX_EXACT_STEPS, ALL_STEPS / pairs.length);
  const plain = pairs.map(({ a, b }) => ({
    a,
    b,
    ...signFlipTest(differencesBetween(scores[a] ?? [], scores[b] ?? []), steps),
  }));
  const adjusted = holm(plain.map(({ p }) => p));
  const tests = plain.map((test, at) => {
    const p_holm = adjusted[at] as number;
    return { ...test, p_holm, significant: p_holm < 0.05 };
  });
  const decided = tests.filter(({ significant }) => significant);
  const ranks = scores.map((_, own) => ({
    rank: 1 + scores.filter((_, other) => isAbove(other, own)).length,
    rank_low: 1 + decided.filter(({ a }) => a === own).length,
    rank_high: scores.length - decided.filter(({ b }) => b === own).length,
  }));
  return { ranks, tests };
}
