import { groupBy } from '../core/collections.js';
import { twoSidedT, Z_95 } from './distributions.js';
import { dot, isConstant, mean, type Numbers } from './moments.js';
import { midRanks } from './ranks.js';

export interface Correlation {
  /** Rows that have both values. */
  n: number;
  pearson: number | null;
  pearson_p: number | null;
  spearman: number | null;
  spearman_p: number | null;
  reason: string | null;
}

type NumberColumn = readonly (number | null)[];

export const noCorrelation = (n: number, reason: string): Correlation => ({
  n,
  pearson: null,
  pearson_p: null,
  spearman: null,
  spearman_p: null,
  reason,
});

export function centred(values: Numbers): Float64Array {
  const centre = mean(values);
  return Float64Array.from(values).map((value) => value - centre);
}

type CentredColumn = [values: Float64Array, ranks: Float64Array];

const withRanks = (values: Numbers): CentredColumn => [centred(values), centred(midRanks(values).ranks)];

/** The correlation of two centred columns, and its two-sided p-value. */
function cosine(a: Float64Array, b: Float64Array, df: number): [r: number, p: number] {
  const r = Math.max(-1, Math.min(1, dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b))));
  return [r, Math.abs(r) === 1 ? 0 : twoSidedT(r * Math.sqrt(df / (1 - r * r)), df)];
}

/** The 95% interval of a rank correlation, from Fisher's transformation with Bonett and Wright's variance. */
export function spearmanInterval(spearman: number, n: number): [low: number, high: number] {
  const half = Z_95 * Math.sqrt((1 + spearman ** 2 / 2) / (n - 3));
  return [Math.tanh(Math.atanh(spearman) - half), Math.tanh(Math.atanh(spearman) + half)];
}

export function correlationOf(x: CentredColumn, y: CentredColumn, df = x[0].length - 2): Correlation {
  const [[pearson, pearson_p], [spearman, spearman_p]] = [cosine(x[0], y[0], df), cosine(x[1], y[1], df)];
  return { n: x[0].length, pearson, pearson_p, spearman, spearman_p, reason: null };
}

/**
 * Subtracts each group's mean. A rank is taken within its group, as a share of the group's size, so that a large group
 * counts only in proportion to its rows.
 */
function withinGroups(values: Numbers, groups: Numbers): CentredColumn {
  const found: CentredColumn = [new Float64Array(values.length), new Float64Array(values.length)];
  for (const rows of groupBy(groups.keys(), (row) => groups[row]).values()) {
    const own = rows.map((row) => values[row] as number);
    if (isConstant(own)) continue;
    const [gaps, ranks] = withRanks(own);
    rows.forEach((row, at) => {
      found[0][row] = gaps[at] as number;
      found[1][row] = (ranks[at] as number) / rows.length;
    });
  }
  return found;
}

/**
 * Correlates each pair of columns, using the rows that have both values. `units` says what the rows are. With `groups`,
 * a row is compared only with the rows of its own group.
 */
export function correlations(
  columns: readonly NumberColumn[],
  units = 'problems',
  groups?: Numbers,
): Correlation[][] {
  const prepared = (values: Numbers, own = groups): CentredColumn =>
    own ? withinGroups(values, own) : withRanks(values);
  // Ranking is the slow part, and a column without missing values only needs to be ranked once.
  const whole = new Map(
    columns
      .filter((column) => !column.includes(null))
      .map((column) => [column, prepared(column as number[])]),
  );
  const between = (first: NumberColumn, second: NumberColumn): Correlation => {
    const isWhole = whole.has(first) && whole.has(second);
    const shared = (column: NumberColumn | Numbers): Numbers =>
      (isWhole
        ? column
        : (column as NumberColumn).filter((_, at) => first[at] !== null && second[at] !== null)) as Numbers;
    const [a, b, own] = [shared(first), shared(second), groups && shared(groups)];
    if (a.length < 3) return noCorrelation(a.length, `fewer than 3 ${units} have both values`);
    if (isConstant(a) || isConstant(b)) return noCorrelation(a.length, 'one of the two columns is constant');
    const [x, y] = [
      whole.get(a as number[]) ?? prepared(a, own),
      whole.get(b as number[]) ?? prepared(b, own),
    ];
    const df = a.length - 1 - (own ? new Set(own).size : 1);
    if (df < 1 || isConstant(x[0]) || isConstant(y[0]))
      return noCorrelation(a.length, 'one of the two columns varies too little within repositories');
    return correlationOf(x, y, df);
  };
  const lower = columns.map((first, row) =>
    columns.slice(0, row + 1).map((second) => between(first, second)),
  );
  return lower.map((cells, row) => [
    ...cells,
    ...lower.slice(row + 1).map((later) => later[row] as Correlation),
  ]);
}
