// Tests whether one group tends to have higher values than another group.
import { sum } from '../core/collections.js';
import { normalTail } from './distributions.js';
import { addAt, isConstant, mean, squares } from './moments.js';
import { midRanks } from './ranks.js';
import type { Reason } from './reason.js';

/** P(U <= u), from the coefficients of the Gaussian binomial. */
function exactTail(u: number, small: number, large: number): number {
  const chances = new Float64Array(u + 1);
  chances[0] = 1;
  for (let step = 1; step <= small; step++) {
    for (let at = u; at >= large + step; at--) addAt(chances, at, -(chances[at - large - step] as number));
    for (let at = step; at <= u; at++) addAt(chances, at, chances[at - step] as number);
    chances.set(chances.map((chance) => (chance * step) / (large + step)));
  }
  return sum(chances);
}

/**
 * The first group's U and the two-sided p-value. As in scipy, p is exact if a group has at most 8 values and no values
 * are tied.
 */
export function mannWhitney(a: readonly number[], b: readonly number[]): { u: number; p: number } | Reason {
  if (a.length < 2 || b.length < 2) return { reason: 'one side has fewer than 2 values' };
  const all = [...a, ...b];
  if (isConstant(all)) return { reason: 'every value is the same' };
  const { ranks, ties } = midRanks(all);
  const [pairs, n] = [a.length * b.length, all.length];
  const u = sum(ranks.subarray(0, a.length)) - (a.length * (a.length + 1)) / 2;
  const small = Math.min(a.length, b.length);
  const spread = Math.sqrt((pairs / 12) * (n + 1 - ties / (n * (n - 1))));
  const tail =
    small <= 8 && ties === 0
      ? exactTail(Math.min(u, pairs - u), small, n - small)
      : normalTail((Math.abs(u - pairs / 2) - 0.5) / spread);
  return { u, p: Math.min(1, 2 * tail) };
}

/**
 * The first group's mean minus the second group's mean, in pooled standard deviations. Null if neither group varies.
 */
export function cohensD(a: readonly number[], b: readonly number[]): number | null {
  if (a.length < 2 || b.length < 2 || (isConstant(a) && isConstant(b))) return null;
  return (mean(a) - mean(b)) / Math.sqrt((squares(a) + squares(b)) / (a.length + b.length - 2));
}

/** Holm's adjustment of p-values for multiple comparisons. */
export function holm(values: readonly number[]): number[] {
  const adjusted = [...values];
  let floor = 0;
  [...values.entries()]
    .sort(([, a], [, b]) => a - b)
    .forEach(([at, p], rank) => {
      floor = Math.max(floor, Math.min(1, p * (values.length - rank)));
      adjusted[at] = floor;
    });
  return adjusted;
}
