// The standard error of a mean over clustered observations: CR2, with Bell and McCaffrey's degrees of freedom.
import { sum } from '../core/collections.js';
import { counted } from '../core/wording.js';
import type { Reason } from './reason.js';

export const MIN_CLUSTERS = 5;

export interface Cluster {
  size: number;
  total: number;
}

export const tooFewRepos = (count: number): string =>
  count === 0
    ? 'there is no clustered interval, because some problems have no repository'
    : `too few repositories for a clustered interval (the data has ${counted(count, 'repository', 'repositories')}, and at least ${MIN_CLUSTERS} are needed)`;

export function clusteredMean(
  clusters: readonly Cluster[],
): { mean: number; se: number; df: number } | Reason {
  if (clusters.length < MIN_CLUSTERS) return { reason: tooFewRepos(clusters.length) };
  const size = sum(clusters.map((cluster) => cluster.size));
  const mean = sum(clusters.map(({ total }) => total)) / size;
  let [variance, diagonal, cross, crossSquares] = [0, 0, 0, 0];
  for (const cluster of clusters) {
    const leverage = cluster.size / size;
    variance += ((cluster.total - mean * cluster.size) / size) ** 2 / (1 - leverage);
    diagonal += leverage ** 2;
    cross += leverage ** 2 / (1 - leverage);
    crossSquares += (leverage ** 2 / (1 - leverage)) ** 2;
  }
  return { mean, se: Math.sqrt(variance), df: 1 / (diagonal + cross ** 2 - crossSquares) };
}
