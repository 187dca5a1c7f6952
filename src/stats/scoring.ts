// How good predictions are, on rows of successes out of trials.
import { sum } from '../core/collections.js';
import { addAt, ascending, dot, type Numbers } from './moments.js';

export interface TrialCounts {
  trials: Numbers;
  successes: Numbers;
}

export interface ReliabilityBin {
  from: number;
  to: number;
  attempts: number;
  predicted: number;
  observed: number;
}

const BINS = 10;

interface Placements {
  /** The AUC. */
  area: number;
  wins: number;
  losses: number;
  /** The share of the failures that have a lower score, and of the successes that have a higher one. Ties count half. */
  lossesBelow(score: number): number;
  winsAbove(score: number): number;
}

/** Where each score lies among the successes and the failures. Null unless the data has both. */
export function placements(scores: Numbers, { trials, successes }: TrialCounts): Placements | null {
  const places = new Map<number, number>();
  for (const score of ascending(scores)) if (!places.has(score)) places.set(score, places.size);
  const [won, lost] = [new Float64Array(places.size), new Float64Array(places.size)];
  scores.forEach((score, row) => {
    const place = places.get(score) as number;
    addAt(won, place, successes[row] as number);
    addAt(lost, place, (trials[row] as number) - (successes[row] as number));
  });
  const [wonBelow, lostBelow] = [new Float64Array(places.size), new Float64Array(places.size)];
  let [wins, losses] = [0, 0];
  won.forEach((count, place) => {
    wonBelow[place] = wins + count / 2;
    lostBelow[place] = losses + (lost[place] as number) / 2;
    wins += count;
    losses += lost[place] as number;
  });
  if (!(wins > 0 && losses > 0)) return null;
  return {
    area: dot(won, lostBelow) / (wins * losses),
    wins,
    losses,
    lossesBelow: (score) => (lostBelow[places.get(score) as number] as number) / losses,
    winsAbove: (score) => 1 - (wonBelow[places.get(score) as number] as number) / wins,
  };
}

/**
 * The probability that a success has a higher score than a failure. A tie counts as half. Null unless the data has both
 * successes and failures.
 */
export const auc = (scores: Numbers, counts: TrialCounts): number | null =>
  placements(scores, counts)?.area ?? null;

/** The Brier score, and the mean gap between predicted and observed rates in ten bins of the prediction. */
export function calibration(
  chances: Numbers,
  { trials, successes }: TrialCounts,
): { brier: number; error: number; bins: ReliabilityBin[] } {
  const sums = Array.from({ length: BINS }, () => ({ attempts: 0, expected: 0, solved: 0 }));
  let [squared, total] = [0, 0];
  chances.forEach((chance, row) => {
    const [n, won] = [trials[row] as number, successes[row] as number];
    const bin = sums[Math.min(BINS - 1, Math.floor(chance * BINS))] as (typeof sums)[number];
    bin.attempts += n;
    bin.expected += n * chance;
    bin.solved += won;
    squared += won * (1 - chance) ** 2 + (n - won) * chance ** 2;
    total += n;
  });
  return {
    brier: squared / total,
    error: sum(sums.map(({ expected, solved }) => Math.abs(expected - solved))) / total,
    bins: sums
      .map(({ attempts, expected, solved }, at) => ({
        from: at / BINS,
        to: (at + 1) / BINS,
        attempts,
        predicted: expected / attempts,
        observed: solved / attempts,
      }))
      .filter(({ attempts }) => attempts > 0),
  };
}
