// Each metric's distribution, in the whole corpus and in each repository.
import { rowsOf } from '../../db/read.js';
import { asNumber, type Expression } from '../expressions.js';
import { type Corpus, REPO } from './corpus.js';

const QUANTILES = { min: 0, p05: 0.05, q1: 0.25, median: 0.5, q3: 0.75, p95: 0.95, max: 1 };

export type DistributionRow = {
  metric: string;
  /** Null for the whole corpus. */
  repo: string | null;
  /** The rows that have a value, and the rows that have none. */
  n: number;
  missing: number;
} & Record<'mean' | 'sd' | keyof typeof QUANTILES, number | null>;

/** For each metric, the whole corpus comes first, and then the repositories from the largest to the smallest. */
export async function distributionsOf(
  corpus: Corpus,
  metrics: readonly Expression[],
): Promise<DistributionRow[]> {
  const quantiles = Object.entries(QUANTILES).map(
    ([name, share]) => `quantile_cont(v, ${share}) AS "${name}"`,
  );
  const found: DistributionRow[] = [];
  for (const metric of metrics) {
    const rows = await rowsOf<Omit<DistributionRow, 'metric'>>(
      corpus.index,
      `SELECT repo, count(v) AS n, count(*) - count(v) AS missing, avg(v ORDER BY v) AS mean, stddev_samp(v ORDER BY v) AS sd, ${quantiles.join(', ')}
       FROM (SELECT ${REPO} AS repo, ${asNumber(metric)} AS v FROM corpus)
       GROUP BY ROLLUP (repo) ORDER BY repo IS NOT NULL, count(*) DESC, repo`,
    );
    for (const row of rows) found.push({ metric: metric.name, ...row });
  }
  return found;
}
