// How alike the two sides of a split are.
import { groupBy } from '../../core/collections.js';
import { sqlString } from '../../db/connection.js';
import { rowsOf } from '../../db/read.js';
import { asNumber, type Expression } from '../expressions.js';
import { type Corpus, REPO } from './corpus.js';
import type { DesignCell, NamedSet } from './sets.js';

export interface Side {
  set_name: string;
  size: number;
  share: number;
  repos: string[];
}

export type BalanceRow = {
  /** A metric, or one bin of a column that the set was stratified on. A bin's mean is its share of the side. */
  variable: string;
  is_bin: boolean;
} & Record<`${'train' | 'test'}_${'n' | 'mean' | 'median'}` | 'standardised_difference', number | null>;

export interface Balance {
  sides: Side[];
  rows: BalanceRow[];
}

type Summary = { n: number } & Record<'mean' | 'median' | 'variance', number | null>;

/** SQL for each bin that is 1 for its rows. The sides share no repository, so `repo` has nothing to compare. */
function binsOf({ stratify }: NamedSet, cells: readonly DesignCell[]): [name: string, sql: string][] {
  return stratify.flatMap((column, at) =>
    column === 'repo'
      ? []
      : [...groupBy(cells, ({ bins }) => bins[at] ?? '')].map(([label, own]): [string, string] => [
          label,
          `(stratum IN (${own.map(({ stratum }) => sqlString(stratum ?? '')).join(', ')}))::DOUBLE`,
        ]),
  );
}

export async function balanceOf(
  corpus: Corpus,
  set: NamedSet,
  metrics: readonly Expression[],
  cells: readonly DesignCell[],
): Promise<Balance> {
  const sizes = await rowsOf<Omit<Side, 'share'>>(
    corpus.index,
    `SELECT set_name, count(*) AS size, list(DISTINCT ${REPO} ORDER BY ${REPO}) AS repos FROM corpus GROUP BY 1`,
  );
  const sides = set.sides.map((set_name): Side => {
    const { size = 0, repos = [] } = sizes.find((side) => side.set_name === set_name) ?? {};
    return { set_name, size, share: size / corpus.size, repos };
  });
  const variables = [...metrics.map((one) => [one.name, asNumber(one)] as const), ...binsOf(set, cells)];
  const rows: BalanceRow[] = [];
  for (const [at, [variable, sql]] of variables.entries()) {
    const is_bin = at >= metrics.length;
    const found = await rowsOf<Summary & { set_name: string }>(
      corpus.index,
      `SELECT set_name, count(v) AS n, avg(v ORDER BY v) AS mean, median(v) AS median, ${is_bin ? 'var_pop' : 'var_samp'}(v ORDER BY v) AS variance
       FROM (SELECT set_name, ${sql} AS v FROM corpus) GROUP BY 1`,
    );
    const [train, test] = set.sides.map(
      (name): Summary =>
        found.find(({ set_name }) => set_name === name) ?? { n: 0, mean: null, median: null, variance: null },
    ) as [Summary, Summary];
    const spread = Math.sqrt(((train.variance ?? Number.NaN) + (test.variance ?? Number.NaN)) / 2);
    rows.push({
      variable,
      is_bin,
      train_n: train.n,
      test_n: test.n,
      train_mean: train.mean,
      test_mean: test.mean,
      train_median: is_bin ? null : train.median,
      test_median: is_bin ? null : test.median,
      standardised_difference: spread > 0 ? ((test.mean ?? 0) - (train.mean ?? 0)) / spread : null,
    });
  }
  return { sides, rows };
}
