// The smallest effects that n problems can detect, with 80% power in a two-sided test at the 5% level. Both figures
// assume independent problems, one attempt at each, and solve rates around 50%.
import { logistic, Z_95 } from './distributions.js';
import { MIN_PAIRS } from './paired.js';

const Z_POWER = 0.8416212335729143;
/** A steeper slope changes the odds more than 20 times for each standard deviation, which no real metric does. */
const MOST_SLOPE = 3;

/** Null if the set is too small to detect any realistic effect. */
export interface Detectable {
  /** Between the solve rates of two agents, from 0 to 1. */
  difference: number | null;
  /** The change in the log odds of a solve for each standard deviation of a metric. */
  slope: number | null;
  /** The same slope, as the factor by which the odds change. */
  odds_ratio: number | null;
}

/** The smallest effect up to `most` at which `margin` is positive. */
function smallest(most: number, margin: (effect: number) => number): number | null {
  if (margin(most) < 0) return null;
  let [low, high] = [0, most];
  while (high - low > 1e-9) {
    const middle = (low + high) / 2;
    if (margin(middle) < 0) low = middle;
    else high = middle;
  }
  return high;
}

/**
 * Connor's formula for McNemar's test, with a continuity correction because `compare` uses the exact test. The agents
 * are taken to be independent. Real agents tend to solve the same problems, which makes a smaller difference detectable.
 */
function differenceMargin(n: number, gap: number): number {
  const discordant = (1 + gap * gap) / 2;
  return n * gap - 1 - Z_95 * Math.sqrt(n * discordant) - Z_POWER * Math.sqrt(n * (discordant - gap * gap));
}

/** The score test of a logistic slope, for a normally distributed metric. */
function slopeMargin(n: number, slope: number): number {
  let [score, square] = [0, 0];
  const step = 0.02;
  for (let x = -6; x <= 6; x += step) {
    const density = (step * Math.exp((-x * x) / 2)) / Math.sqrt(2 * Math.PI);
    const p = logistic(slope * x);
    score += density * x * (p - 0.5);
    square += density * x * x * p * (1 - p);
  }
  // Three problems are set aside for the two coefficients, which keeps the power near 80% in small sets.
  return Math.sqrt(n - 3) * score - Z_95 / 2 - Z_POWER * Math.sqrt(square);
}

export function detectable(n: number): Detectable {
  if (n < MIN_PAIRS) return { difference: null, slope: null, odds_ratio: null };
  const slope = smallest(MOST_SLOPE, (effect) => slopeMargin(n, effect));
  return {
    difference: smallest(1, (effect) => differenceMargin(n, effect)),
    slope,
    odds_ratio: slope && Math.exp(slope),
  };
}
