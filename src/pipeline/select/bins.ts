// Cuts one column's values into bins.
import { groupBy } from '../../core/collections.js';
import { InputError } from '../../core/errors.js';
import { compareText } from '../../core/hash.js';
import type { Value } from '../../core/table.js';

/** A number of quantile bins, or the edges of explicit ones. */
export type Binning = number | number[];

export interface Axis {
  /** The labels of all bins in order, including empty bins. */
  labels: string[];
  /** Undefined for a value outside the edges. */
  labelOf(value: Value): string | undefined;
}

const MOST_BINS = 1000;

const shown = (value: number): string =>
  Number.isFinite(value)
    ? String(Number.isInteger(value) ? value : Number(value.toPrecision(3)))
    : `${value < 0 ? '-' : ''}inf`;
const numbered = (bin: number, count: number): string => String(bin + 1).padStart(String(count).length, '0');

function byValue(column: string, ordered: Value[]): Axis {
  if (ordered.length > MOST_BINS)
    throw new InputError(
      `${column} has ${ordered.length} distinct values, and each would be a bin. Stratify on a column with at most ${MOST_BINS}.`,
    );
  const labelOf = (value: Value): string => `${column} ${String(value)}`;
  return { labels: ordered.map(labelOf), labelOf };
}

/** Bins values by their average rank, so that equal values share a bin. This can give fewer bins than requested. */
function byQuantile(column: string, values: number[], count: number, write = shown): Axis {
  const ties = [...groupBy(values, Number)].sort(([a], [b]) => a - b);
  // With few distinct values, as in n_corruptions, each value gets its own bin. Ranks would merge the rare values.
  if (ties.length <= count)
    return byValue(
      column,
      ties.map(([value]) => value),
    );
  let below = 0;
  const binned = ties.map(([value, same]) => {
    const bin = Math.floor(((below + same.length / 2) / values.length) * count);
    below += same.length;
    return { value, bin };
  });
  const labels = new Map<Value, string>();
  for (const [bin, members] of groupBy(binned, (member) => member.bin)) {
    const label = `${column} ${numbered(bin, count)} (${write(members[0]?.value ?? 0)} to ${write(members.at(-1)?.value ?? 0)})`;
    for (const { value } of members) labels.set(value, label);
  }
  return { labels: [...new Set(labels.values())], labelOf: (value) => labels.get(value) };
}

/** Query results hold a date as text. */
const isDate = (value: Value): boolean =>
  /^\d{4}-\d\d-\d\d$/.test(String(value)) && !Number.isNaN(Date.parse(String(value)));

function byDate(column: string, dates: string[], count: number): Axis {
  const dayOf = (time: number): string => new Date(time).toISOString().slice(0, 10);
  const { labels, labelOf } = byQuantile(column, dates.map(Date.parse), count, dayOf);
  return { labels, labelOf: (value) => labelOf(Date.parse(String(value))) };
}

/** A bin includes its lower edge. The last bin also includes its upper edge. */
function byEdges(column: string, edges: number[]): Axis {
  const count = edges.length - 1;
  const written = edges.map((edge) => (Number.isFinite(edge) ? String(edge) : shown(edge)));
  const labels = written
    .slice(1)
    .map(
      (upper, bin) =>
        `${column} ${numbered(bin, count)} [${written[bin]}, ${upper}${bin === count - 1 ? ']' : ')'}`,
    );
  return {
    labels,
    labelOf: (value) =>
      labels[value === edges.at(-1) ? count - 1 : edges.findLastIndex((edge) => edge <= (value as number))],
  };
}

export function checkBinning(binning: Binning): Binning {
  const isValid = Array.isArray(binning)
    ? binning.length >= 2 &&
      binning.length <= MOST_BINS + 1 &&
      binning.slice(1).every((edge, at) => (binning[at] as number) < edge)
    : Number.isInteger(binning) && binning >= 1 && binning <= MOST_BINS;
  if (isValid) return binning;
  throw new InputError(
    `--bins must be a whole number from 1 to ${MOST_BINS}, or increasing bin edges such as 0,10,30,inf, not ${binning}.`,
  );
}

/** Query results hold these three numbers as text, because JSON cannot represent them. */
const NOT_FINITE = /^(NaN|-?Infinity)$/;

export function axisOf(column: string, values: Value[], binning: Binning): Axis {
  if (
    values.some((value) => typeof value === 'number') &&
    values.some((value) => NOT_FINITE.test(String(value)))
  )
    throw new InputError(
      `${column} is NaN or infinite in some rows, as after a division by 0. Add "WHERE isfinite(${column})" to the query.`,
    );
  const missing = values.filter((value) => value === null).length;
  if (missing) {
    throw new InputError(
      `${column} is NULL in ${missing} of ${values.length} rows, so they have no bin. Add "WHERE ${column} IS NOT NULL" to the query.`,
    );
  }
  if (values.some((value) => typeof value === 'object'))
    throw new InputError(
      `${column} holds lists or structures, which have no bin. Stratify on numbers or text.`,
    );
  if (values.every((value) => typeof value === 'number'))
    return Array.isArray(binning) ? byEdges(column, binning) : byQuantile(column, values, binning);
  const areDates = values.every(isDate);
  if (Array.isArray(binning) && areDates)
    throw new InputError(
      `${column} is a date, so it cannot be cut at edges. Give a number of bins, or stratify on a column that your query computes, such as: ${column} > DATE '2026-06-01' AS is_new`,
    );
  if (Array.isArray(binning))
    throw new InputError(
      `${column} is not a number, so it cannot be cut at edges. Give --bins once for each column. For this column, give any whole number, which is ignored.`,
    );
  const distinct = [...new Set(values.map(String))].sort(compareText);
  return areDates && distinct.length > binning
    ? byDate(column, values.map(String), binning)
    : byValue(column, distinct);
}
