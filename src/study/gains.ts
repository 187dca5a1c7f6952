// Shows where one side does better, by comparing the metrics of the problems that each side solves.
import { ascending, quantile } from '../stats/moments.js';
import { isReason } from '../stats/reason.js';
import { cohensD, holm, mannWhitney } from '../stats/two-samples.js';
import type { Expression } from './expressions.js';
import type { Pair } from './pairs.js';

export interface MetricContrast {
  metric: string;
  /**
   * `solved` compares all problems that each side solves. `solved_alone` compares the problems that only one side
   * solves, so its two groups do not overlap.
   */
  problems: 'solved' | 'solved_alone';
  n_a: number;
  n_b: number;
  median_a: number | null;
  median_b: number | null;
  /** B's Mann-Whitney U. */
  u: number | null;
  p: number | null;
  /** Adjusted for the number of metrics. */
  p_holm: number | null;
  /** Positive where B's problems have the higher values. */
  cohens_d: number | null;
  reason: string | null;
}

const median = (values: number[]): number | null => (values.length ? quantile(ascending(values), 0.5) : null);

/** With several samples, a side solves a problem if at least half of its samples solve it. */
const solves = (pair: Pair, side: 'a' | 'b'): boolean => 2 * pair[side].solved >= pair.samples;

export function contrastMetrics(pairs: readonly Pair[], metrics: readonly Expression[]): MetricContrast[] {
  return (['solved', 'solved_alone'] as const).flatMap((problems) => {
    const among =
      problems === 'solved' ? pairs : pairs.filter((pair) => solves(pair, 'a') !== solves(pair, 'b'));
    const rows = metrics.map(({ name: metric }, at): MetricContrast => {
      const valuesOf = (side: 'a' | 'b'): number[] =>
        among.filter((pair) => solves(pair, side)).flatMap((pair) => pair.metrics[at] ?? []);
      const [a, b] = [valuesOf('a'), valuesOf('b')];
      const test = mannWhitney(b, a);
      return {
        metric,
        problems,
        n_a: a.length,
        n_b: b.length,
        median_a: median(a),
        median_b: median(b),
        ...(isReason(test) ? { u: null, p: null } : test),
        p_holm: null,
        cohens_d: cohensD(b, a),
        reason: isReason(test) ? test.reason : null,
      };
    });
    const tested = rows.filter(({ p }) => p !== null);
    const adjusted = holm(tested.map(({ p }) => p as number));
    return rows.map((row) => ({ ...row, p_holm: adjusted[tested.indexOf(row)] ?? null }));
  });
}
