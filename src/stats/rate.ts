// A rate with its confidence intervals. The rate is a mean over cells, and a cell is one solver's mean on one problem.
import { sum } from '../core/collections.js';
import { clusteredMean, tooFewRepos } from './clustered-mean.js';
import { t95, Z_95 } from './distributions.js';
import { isReason } from './reason.js';
import { wilson } from './wilson.js';

/** Sums over one repository's problems, where a problem has `w` cells whose values add up to `t`. */
export interface RepoSums {
  repo: string | null;
  problems: number;
  w: number;
  t: number;
  ww: number;
  wt: number;
  tt: number;
}

export interface Rate {
  problems: number;
  repos: number;
  rate: number | null;
  /** The 95% Wilson interval. */
  low: number | null;
  high: number | null;
  /** The 95% interval, allowing for correlation between problems of the same repository. */
  clustered_low: number | null;
  clustered_high: number | null;
  /** Why one of these values is null. */
  reason: string | null;
}

/**
 * We add this many imaginary problems with the largest possible variance. Otherwise a few problems with similar results
 * would give too narrow an interval.
 */
const CAUTION = 2;

/**
 * The number of independent trials that would give the same precision. With one attempt at each problem, this is the
 * number of problems.
 */
function effectiveSize({ w, t, ww, wt, tt }: Omit<RepoSums, 'repo' | 'problems'>, attempts: number): number {
  const rate = t / w;
  const problems = (w * w) / ww;
  const greatest = ww * rate * (1 - rate);
  if (greatest < 1e-9) return problems;
  const spread = Math.min(1, Math.max(0, tt - 2 * rate * wt + rate * rate * ww) / greatest);
  return Math.min(attempts, (problems * (problems + CAUTION)) / (spread * problems + CAUTION));
}

/** The same sums over one cell of a stratified sample, with each problem's `w` and `t` multiplied by its weight. */
export interface CellSums extends Omit<RepoSums, 'repo' | 'problems'> {
  /** How many rows were drawn from the cell, including those that gave no problem. */
  drawn: number;
}

/**
 * The effective size of a stratified sample with weights. The variance is the usual linearised one of a ratio. It has no
 * finite population correction, because an agent's outcome is random even if every problem of the pool is tried.
 */
function weightedSize(cells: readonly CellSums[], rate: number): number {
  const [w, ww] = [sum(cells.map((cell) => cell.w)), sum(cells.map((cell) => cell.ww))];
  const problems = (w * w) / ww;
  const greatest = rate * (1 - rate);
  if (greatest < 1e-9) return problems;
  const squaresOf = (cell: CellSums): number => cell.tt - 2 * rate * cell.wt + rate * rate * cell.ww;
  // A small cell often has the same outcome throughout, so each cell gets its own imaginary problems.
  const stratified = cells.map(
    (cell) =>
      squaresOf(cell) + ((CAUTION * cell.ww) / 4 - (cell.t - rate * cell.w) ** 2) / Math.max(1, cell.drawn),
  );
  // Ignoring the cells is also safe. With equal weights, it gives Wilson's interval.
  const unstratified = Math.max(ww * greatest, sum(cells.map(squaresOf)));
  return (greatest * w * w) / Math.min(sum(stratified), unstratified);
}

/** With `cells`, the sums have weights, and the rate is an estimate for the pool that the problems were drawn from. */
export function estimateRate(
  groups: readonly RepoSums[],
  attempts: number,
  cells?: readonly CellSums[],
): Rate {
  const repos = groups.filter(({ w }) => w > 0);
  const total = (key: Exclude<keyof RepoSums, 'repo'>): number => sum(repos.map((repo) => repo[key]));
  const named = repos.filter(({ repo }) => repo !== null);
  const counts = { problems: total('problems'), repos: named.length };
  const unclustered = { clustered_low: null, clustered_high: null };
  if (repos.length === 0)
    return {
      ...counts,
      rate: null,
      low: null,
      high: null,
      ...unclustered,
      reason: 'there are no attempts to count',
    };

  const sums = { w: total('w'), t: total('t'), ww: total('ww'), wt: total('wt'), tt: total('tt') };
  const rate = Math.min(1, sums.t / sums.w);
  const size = cells ? weightedSize(cells, rate) : effectiveSize(sums, attempts);
  const plain = { ...counts, rate, ...wilson(rate, size) };
  if (named.length < repos.length) return { ...plain, ...unclustered, reason: tooFewRepos(0) };
  const error = clusteredMean(repos.map(({ w, t }) => ({ size: w, total: t })));
  if (isReason(error)) return { ...plain, ...unclustered, ...error };
  if (rate === 0 || rate === 1)
    return {
      ...plain,
      ...unclustered,
      reason: 'there is no clustered interval, because every outcome is the same',
    };
  // Korn and Graubard's effective sample size. The interval stays between 0 and 1, and is never narrower than Wilson's.
  const clusteredSize = ((rate * (1 - rate)) / error.se ** 2) * (Z_95 / t95(error.df)) ** 2;
  const { low, high } = wilson(rate, Math.min(size, clusteredSize));
  return { ...plain, clustered_low: low, clustered_high: high, reason: null };
}

/** The sums for problems that have one cell each. */
export function sumsOf(repo: string | null, values: readonly number[]): RepoSums {
  const [n, t] = [values.length, sum(values)];
  return { repo, problems: n, w: n, t, ww: n, wt: t, tt: sum(values.map((value) => value * value)) };
}
