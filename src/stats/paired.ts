// Compares two sides, A and B, on the same problems. A difference is B's mean on a problem minus A's mean. With one
// sample, a difference is -1, 0 or 1.
import { sum } from '../core/collections.js';
import { clusteredMean, tooFewRepos } from './clustered-mean.js';
import { normalTail, t95, Z_95 } from './distributions.js';
import { addAt, dot, isConstant, mean } from './moments.js';
import { isReason } from './reason.js';
import type { Interval } from './wilson.js';

export const MIN_PAIRS = 10;
const Z_POWER_80 = 0.8416212335729143;
/** Differences are rounded to multiples of 1 / GRID. This is exact for up to 10 samples, and for most round numbers. */
const GRID = 25_200;
export const MAX_EXACT_STEPS = 2e8;

/** The exact two-sided McNemar test, from the two counts of discordant pairs. */
export function mcnemar(onlyA: number, onlyB: number): number {
  const n = onlyA + onlyB;
  let logTerm = -n * Math.LN2;
  let tail = Math.exp(logTerm);
  for (let k = 1; k <= Math.min(onlyA, onlyB); k++) {
    logTerm += Math.log((n - k + 1) / k);
    tail += Math.exp(logTerm);
  }
  return Math.abs(onlyA - onlyB) <= 1 ? 1 : Math.min(1, 2 * tail);
}

const gcd = (a: number, b: number): number => (b === 0 ? a : gcd(b, a % b));

/**
 * The probability of a total at least this far from 0, if each difference were equally likely to have the opposite
 * sign. If all non-zero differences have the same size, this is McNemar's test.
 */
export function signFlipTest(
  differences: readonly number[],
  maxSteps = MAX_EXACT_STEPS,
): { p: number; exact: boolean } {
  // A plain loop, because a ranking calls this for each of thousands of pairs.
  const steps: number[] = [];
  let [unit, upward] = [0, 0];
  for (const value of differences) {
    const step = Math.round(Math.abs(value) * GRID) | 0;
    if (step === 0) continue;
    steps.push(step);
    if (step !== unit) unit = gcd(step, unit);
    if (value > 0) upward += step;
  }
  const sizes = steps.map((step) => step / unit);
  const gains = upward / (unit || 1);
  const losses = sum(sizes) - gains;
  if (isConstant(sizes)) return { p: mcnemar(losses, gains), exact: true };
  const lesser = Math.min(gains, losses);
  if (sizes.length * lesser > maxSteps)
    return { p: 2 * normalTail(Math.abs(gains - losses) / Math.sqrt(dot(sizes, sizes))), exact: false };
  const chances = new Float64Array(lesser + 1);
  chances[0] = 1;
  for (const size of sizes) {
    for (let total = lesser; total >= 0; total--) {
      const gained = total >= size ? (chances[total - size] as number) : 0;
      addAt(chances, total, (gained - (chances[total] as number)) / 2);
    }
  }
  return { p: Math.min(1, 2 * sum(chances)), exact: true };
}

/** Agresti and Min's 95% interval on the mean difference: half a pair is added to each of the four outcomes. */
export function differenceInterval(differences: readonly number[]): Interval {
  const [n, total] = [differences.length + 2, sum(differences)];
  const half = (Z_95 * Math.sqrt(dot(differences, differences) + 1 - total ** 2 / n)) / n;
  return { low: Math.max(-1, total / n - half), high: Math.min(1, total / n + half) };
}

export interface PairedIntervals extends Interval {
  clustered_low: number | null;
  clustered_high: number | null;
  /** Why there is no clustered interval. */
  reason: string | null;
}

/**
 * `repos` lists the positions of each repository's differences. As with a rate, the clustered interval is never
 * narrower than the plain interval.
 */
export function differenceIntervals(
  differences: readonly number[],
  repos: readonly [repo: string | null, places: number[]][],
): PairedIntervals {
  const plain = differenceInterval(differences);
  const error = repos.some(([repo]) => repo === null)
    ? { reason: tooFewRepos(0) }
    : clusteredMean(
        repos.map(([, places]) => ({
          size: places.length,
          total: sum(places.map((at) => differences[at] as number)),
        })),
      );
  if (isReason(error)) return { ...plain, clustered_low: null, clustered_high: null, ...error };
  const half = t95(error.df) * error.se;
  return {
    ...plain,
    clustered_low: Math.max(-1, Math.min(plain.low, error.mean - half)),
    clustered_high: Math.min(1, Math.max(plain.high, error.mean + half)),
    reason: null,
  };
}

/**
 * The number of pairs needed to detect the observed difference with 80% power at the 5% level (Connor's formula). Null
 * if the mean difference is 0.
 */
export function pairsNeeded(differences: readonly number[]): number | null {
  const gap = mean(differences);
  if (!(Math.abs(gap) > 1e-12)) return null;
  const discordance = dot(differences, differences) / differences.length;
  const reach = Z_95 * Math.sqrt(discordance) + Z_POWER_80 * Math.sqrt(Math.max(0, discordance - gap ** 2));
  return Math.max(MIN_PAIRS, Math.ceil((reach / gap) ** 2));
}
