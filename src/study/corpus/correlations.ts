// Correlations among metrics. A metric such as `harmonic` depends on the size of its repository, so a correlation over
// all functions can differ much from the one within repositories.
import { groupBy } from '../../core/collections.js';
import { numbersOf } from '../../db/read.js';
import { type Correlation, correlations } from '../../stats/correlation.js';
import { ascending, mean } from '../../stats/moments.js';
import type { CorrelationRow } from '../correlate.js';
import { asNumber, type Expression } from '../expressions.js';
import { type Corpus, REPO } from './corpus.js';

/** `all` pools the rows, `within` compares rows of the same repository, and `between` compares repositories' means. */
export type ScopedCorrelation = { scope: 'all' | 'within' | 'between' } & CorrelationRow;

export async function corpusCorrelations(
  corpus: Corpus,
  metrics: readonly Expression[],
): Promise<ScopedCorrelation[]> {
  const [repo = new Float64Array(), ...numbers] = await numbersOf(
    corpus.index,
    `SELECT dense_rank() OVER (ORDER BY ${REPO})::DOUBLE, ${metrics.map(asNumber).join(', ')} FROM corpus ORDER BY ALL`,
  );
  const orNull = (value: number): number | null => (Number.isNaN(value) ? null : value);
  const columns = numbers.map((column) => Array.from(column, orNull));
  const repos = [...groupBy(repo.keys(), (row) => repo[row]).values()];
  const means = columns.map((column) =>
    repos.map((rows) => {
      const values = ascending(rows.flatMap((row) => column[row] ?? []));
      // A mean of equal values can differ from them by a rounding error, which would break ties.
      return values[0] === values.at(-1) ? (values[0] ?? null) : mean(values);
    }),
  );
  const rowsOf = (scope: ScopedCorrelation['scope'], matrix: Correlation[][]): ScopedCorrelation[] =>
    metrics.flatMap(({ name: first }, row) =>
      metrics.map(({ name: second }, at) => ({
        scope,
        first,
        second,
        ...(matrix[row]?.[at] as Correlation),
      })),
    );
  const units = `${corpus.unit}s`;
  const pooled = rowsOf('all', correlations(columns, units));
  if (repos.length === 1) return pooled;
  return [
    ...pooled,
    ...rowsOf('within', correlations(columns, units, repo)),
    ...rowsOf('between', correlations(means, 'repositories')),
  ];
}
