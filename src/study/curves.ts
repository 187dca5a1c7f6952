// Each solver's logistic curve against one metric.
import { groupBy } from '../core/collections.js';
import { numbersOf, rowsOf } from '../db/read.js';
import { type CurvePoint, logisticCurve } from '../stats/curve.js';
import { ascending } from '../stats/moments.js';
import { isReason } from '../stats/reason.js';
import { seriesFor } from './coverage.js';
import { asNumber, type Expression } from './expressions.js';
import { clustersOf, numberLevels, numberProblems } from './responses.js';
import type { Study } from './study.js';

export interface Curve {
  solver: string;
  problems: number;
  /** What the bootstrap resampled. */
  clustered_by: 'repository' | 'problem';
  points: CurvePoint[];
  reason: string | null;
}

const POINTS = 25;

/** The x variable of a logistic curve: the metric, ln(metric), or ln(1 + metric) for counts that start at 0. */
export type Scale = 'linear' | 'log' | 'log1p';

const SCALES: Record<Scale, [to: (x: number) => number, from: (x: number) => number]> = {
  linear: [Number, Number],
  log: [Math.log, Math.exp],
  log1p: [Math.log1p, Math.expm1],
};

/** Chooses a logarithmic scale if the metric's distribution has a long tail. */
async function scaleOf(study: Study, value: string): Promise<Scale> {
  const [{ log = false, least = 0 } = {}] = await rowsOf<{ log?: boolean; least?: number }>(
    study.index,
    `SELECT min(v) AS least, skewness(v) > 1 AND if(least = 0, max(v) >= 10, least > 0 AND max(v) >= 10 * least) AS log
     FROM (SELECT DISTINCT problem_id, ${value} AS v FROM study)`,
  );
  return log ? (least === 0 ? 'log1p' : 'log') : 'linear';
}

/** `stats --curve` and the figure `metric` both use this fit. */
export async function curvesAgainst(
  study: Study,
  metric: Expression,
  seed: number,
): Promise<{ scale: Scale; curves: Curve[] }> {
  const scale = await scaleOf(study, asNumber(metric));
  const [toScale, fromScale] = SCALES[scale];
  const series = await seriesFor(study, [metric]);
  const problems = await numberProblems(study);
  const solvers = await numberLevels(study, series, 'solvers');
  const [solver, problem, value, trials, successes] = (await numbersOf(
    study.index,
    `SELECT solvers_number, problem_number, ${asNumber(metric)} AS metric_value, count(y)::DOUBLE, sum(y)::DOUBLE
     FROM ${study.attempts({ per: [series] })} JOIN numbered USING (problem_id) JOIN solvers ON solvers_level = ${series}
     WHERE y IS NOT NULL AND metric_value IS NOT NULL GROUP BY 1, 2, 3 ORDER BY 1, 2, 3`,
  )) as [Float64Array, Float64Array, Float64Array, Float64Array, Float64Array];
  const rowsOfSolver = groupBy(solver.keys(), (row) => solver[row]);
  const curves = solvers.map((name, number): Curve => {
    const rows = rowsOfSolver.get(number) ?? [];
    const own = (column: Float64Array): Float64Array =>
      column.subarray(rows[0] ?? 0, (rows.at(-1) ?? -1) + 1);
    const x = own(value).map((one) => toScale(one));
    const sorted = ascending(x);
    const [least = 0, most = 0] = [sorted[0], sorted.at(-1)];
    const grid = Array.from({ length: POINTS }, (_, at) => least + ((most - least) * at) / (POINTS - 1));
    const { by, cluster } = clustersOf(own(problem), problems);
    const tried = new Set(own(problem)).size;
    const curve = logisticCurve(
      { x, trials: own(trials), successes: own(successes), cluster, problems: tried },
      grid,
      seed,
    );
    const about = { solver: name, problems: tried, clustered_by: by };
    if (isReason(curve)) return { ...about, points: [], ...curve };
    return { ...about, points: curve.map((point) => ({ ...point, x: fromScale(point.x) })), reason: null };
  });
  return { scale, curves };
}
