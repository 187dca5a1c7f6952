// Each solver's logistic curve against one metric.
import { groupBy } from '../core/collections.js';
import { numbersOf, rowsOf } from '../db/read.js';
import { type CurveData, type CurvePoint, logisticCurve } from '../stats/curve.js';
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

/** One solver's outcomes, with a row for each problem and value of the metric. */
export interface Sample extends Pick<Curve, 'solver' | 'problems' | 'clustered_by'> {
  clusters: number;
  /** The metric in its own units. `data.x` is the same on the curve's scale. */
  values: Float64Array;
  data: CurveData;
}

export interface CurveSamples {
  metric: string;
  scale: Scale;
  fromScale: (x: number) => number;
  /** SQL for the name of an attempt's sample. */
  series: string;
  samples: Sample[];
}

/** `stats --curve` and the figures `metric` and `horizons` all fit these samples. */
export async function samplesAgainst(study: Study, metric: Expression): Promise<CurveSamples> {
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
  const samples = solvers.map((name, number): Sample => {
    const rows = rowsOfSolver.get(number) ?? [];
    const own = (column: Float64Array): Float64Array =>
      column.subarray(rows[0] ?? 0, (rows.at(-1) ?? -1) + 1);
    const { by, count, cluster } = clustersOf(own(problem), problems);
    const x = own(value).map((one) => toScale(one));
    return {
      solver: name,
      problems: new Set(own(problem)).size,
      clustered_by: by,
      clusters: count,
      values: own(value),
      data: { x, trials: own(trials), successes: own(successes), cluster, problem: own(problem) },
    };
  });
  return { metric: metric.name, scale, fromScale, series, samples };
}

export function curvesOf({ samples, fromScale }: CurveSamples, seed: number): Curve[] {
  return samples.map(({ solver, problems, clustered_by, data }) => {
    const sorted = ascending(data.x);
    const [least = 0, most = 0] = [sorted[0], sorted.at(-1)];
    const grid = Array.from({ length: POINTS }, (_, at) => least + ((most - least) * at) / (POINTS - 1));
    const curve = logisticCurve(data, grid, seed);
    const about = { solver, problems, clustered_by };
    if (isReason(curve)) return { ...about, points: [], ...curve };
    return { ...about, points: curve.map((point) => ({ ...point, x: fromScale(point.x) })), reason: null };
  });
}
