// A metric's correlation with the solve rate, for groups that have tried different problems. We first subtract each
// group's own mean from the metric and from the rate. So the result is not distorted if a strong group tried the hard
// problems.
import { sum } from '../core/collections.js';
import { type Correlation, centred, correlationOf, noCorrelation } from './correlation.js';
import { addAt, dot, type Numbers, squares } from './moments.js';
import { midRanks } from './ranks.js';

/** Each group's mean on each problem that it tried. Groups and problems are numbered from 0. */
export interface Cells {
  group: Float64Array;
  problem: Float64Array;
  rate: Float64Array;
}

/**
 * The rate is ranked only if every group has tried this share of the problems. Otherwise the rank of a rate would
 * depend on which group tried the problem.
 */
const NEARLY_ALL = 0.9;

function meansBy(keys: Numbers, values: Numbers): { means: number[]; sizes: number[] } {
  const [totals, sizes]: [number[], number[]] = [[], []];
  keys.forEach((key, at) => {
    totals[key] ??= sizes[key] = 0;
    addAt(totals, key, values[at] as number);
    addAt(sizes, key, 1);
  });
  return { means: totals.map((total, key) => total / (sizes[key] as number)), sizes };
}

/** `metric` has a value for each problem. If every group tried every problem, this is the plain correlation. */
export function netCorrelation(metric: readonly (number | null)[], cells: Cells): Correlation {
  const known = metric.flatMap((value, number) => (value === null ? [] : number));
  if (known.length < 3) return noCorrelation(known.length, 'fewer than 3 problems have both values');
  const places = new Map(known.map((number, at) => [number, at]));
  const kept = (column: Float64Array): Float64Array =>
    column.filter((_, at) => places.has(cells.problem[at] as number));
  const [group, rate] = [kept(cells.group), kept(cells.rate)];
  const problem = kept(cells.problem).map((number) => places.get(number) as number);
  const net = (ofCells: Float64Array): Float64Array => {
    const { means } = meansBy(group, ofCells);
    const gaps = ofCells.map((value, at) => value - (means[group[at] as number] as number));
    return centred(meansBy(problem, gaps).means);
  };
  const netOfProblems = (values: Numbers): Float64Array => net(problem.map((at) => values[at] as number));

  const values = known.map((number) => metric[number] as number);
  const [x, y] = [netOfProblems(values), net(rate)];
  const { sizes } = meansBy(group, rate);
  // The group means use 1 degree of freedom in total if all groups share their problems, and at most 1 for each group.
  const shares = group.map((number) => 1 / (sizes[number] as number));
  const df = known.length - 1 - sum(meansBy(problem, shares).means);
  if (df < 0.5 || dot(x, x) <= 1e-18 * dot(values, values) + 1e-12 * squares(values) || dot(y, y) < 1e-18)
    return noCorrelation(known.length, 'one of the two columns is constant within each solver and set');
  const ranked = sizes.every((size) => size >= NEARLY_ALL * known.length)
    ? centred(midRanks(y.map((value) => Math.round(value * 1e9))).ranks)
    : y;
  return correlationOf([x, netOfProblems(midRanks(values).ranks)], [y, ranked], df);
}
