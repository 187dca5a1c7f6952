// Intervals for a mean of AUCs over folds, and for the difference between two such means on the same rows. Rows of one
// cluster are not independent. So we split the AUC into one part for each cluster, with DeLong's placement values as in
// Obuchowski's method, and treat it as a clustered mean.
import { sum } from '../core/collections.js';
import { type Cluster, clusteredMean } from './clustered-mean.js';
import { logistic, t95 } from './distributions.js';
import { addAt, type Numbers } from './moments.js';
import { isReason } from './reason.js';
import { placements, type TrialCounts } from './scoring.js';

export interface Estimate {
  value: number;
  /** A 95% interval. Null if there are too few clusters, or if they do not differ at all. */
  low: number | null;
  high: number | null;
}

/**
 * Splits one fold's AUC among its clusters, which are numbered from 0. The sizes add up to 1, and the totals add up to
 * the AUC. A fold without both a success and a failure has no AUC, and so it has no parts.
 */
export function aucParts(scores: Numbers, counts: TrialCounts, clusterOf: Int32Array): Cluster[] {
  const placed = placements(scores, counts);
  if (!placed) return [];
  const { area, wins, losses, lossesBelow, winsAbove } = placed;
  const clusters = clusterOf.reduce((most, cluster) => Math.max(most, cluster), 0) + 1;
  const [sizes, influences] = [new Float64Array(clusters), new Float64Array(clusters)];
  scores.forEach((score, row) => {
    const successes = counts.successes[row] as number;
    const [won, lost] = [successes / wins, ((counts.trials[row] as number) - successes) / losses];
    addAt(sizes, clusterOf[row] as number, (won + lost) / 2);
    addAt(
      influences,
      clusterOf[row] as number,
      won * (lossesBelow(score) - area) + lost * (winsAbove(score) - area),
    );
  });
  return Array.from(sizes, (size, at) => ({ size, total: size * area + (influences[at] as number) }));
}

function meanOf(parts: readonly Cluster[]): { value: number; half: number | null } {
  const value = sum(parts.map(({ total }) => total)) / sum(parts.map(({ size }) => size));
  const spread = clusteredMean(parts);
  return { value, half: isReason(spread) || spread.se < 1e-12 ? null : t95(spread.df) * spread.se };
}

/** `parts` are those of all folds. The interval is made on the logit scale, so it stays between 0 and 1. */
export function aucEstimate(parts: readonly Cluster[]): Estimate {
  const { value, half } = meanOf(parts);
  if (half === null) return { value, low: null, high: null };
  const [logit, reach] = [Math.log(value / (1 - value)), half / (value * (1 - value))];
  return { value, low: logistic(logit - reach), high: logistic(logit + reach) };
}

/** The first AUC minus the second. Both lists have the same clusters in the same order. */
export function aucDifference(first: readonly Cluster[], second: readonly Cluster[]): Estimate {
  const { value, half } = meanOf(
    first.map(({ size, total }, at) => ({ size, total: total - (second[at] as Cluster).total })),
  );
  return { value, low: half && value - half, high: half && value + half };
}
