// Each solver's logistic curve against one metric.
import { groupBy } from '../../core/collections.js';
import { numbersOf } from '../../db/read.js';
import { type CurvePoint, logisticCurve } from '../../stats/curve.js';
import { ascending } from '../../stats/moments.js';
import { isReason } from '../../stats/reason.js';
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

/** With `log`, the curve is logistic in the logarithm of the metric `plus` a constant, which must be positive. */
export async function curvesAgainst(
  study: Study,
  metric: Expression,
  { log = false, plus = 0, seed = 0 } = {},
): Promise<Curve[]> {
  const problems = await numberProblems(study);
  const solvers = await numberLevels(study, 'solver', 'solvers');
  const [solver, problem, value, trials, successes] = (await numbersOf(
    study.index,
    `SELECT solvers_number, problem_number, ${asNumber(metric)} AS metric_value, count(y)::DOUBLE, sum(y)::DOUBLE
     FROM ${study.attempts()} JOIN numbered USING (problem_id) JOIN solvers ON solvers_level = solver
     WHERE y IS NOT NULL AND metric_value IS NOT NULL GROUP BY 1, 2, 3 ORDER BY 1, 2, 3`,
  )) as [Float64Array, Float64Array, Float64Array, Float64Array, Float64Array];
  const rowsOfSolver = groupBy(solver.keys(), (row) => solver[row]);
  return solvers.map((name, number) => {
    const rows = rowsOfSolver.get(number) ?? [];
    const own = (column: Float64Array): Float64Array =>
      column.subarray(rows[0] ?? 0, (rows.at(-1) ?? -1) + 1);
    const x = log ? own(value).map((one) => Math.log(one + plus)) : own(value);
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
    return {
      ...about,
      points: curve.map((point) => (log ? { ...point, x: Math.exp(point.x) - plus } : point)),
      reason: null,
    };
  });
}
