import { numbersOf } from '../db/read.js';
import { type Correlation, correlations } from '../stats/correlation.js';
import { type Cells, netCorrelation } from '../stats/net-correlation.js';
import { seriesFor } from './coverage.js';
import type { Expression } from './expressions.js';
import { perProblem } from './metrics.js';
import { type Notice, noticesOf } from './notices.js';
import type { Study } from './study.js';

export type CorrelationRow = { first: string; second: string } & Correlation;

/**
 * The mean of each series on each problem. Undefined if every problem has the same mix of attempts, because a problem's
 * plain mean is then enough.
 */
async function unevenCells(study: Study, series: string): Promise<Cells | undefined> {
  if (study.isPooled) return undefined;
  const [group, problem, rate, isAlike] = (await numbersOf(
    study.index,
    `SELECT (dense_rank() OVER (ORDER BY ${series}) - 1)::DOUBLE, (dense_rank() OVER (ORDER BY problem_id) - 1)::DOUBLE, avg(y),
       (min(count(y)) OVER own = max(count(y)) OVER own AND count(*) OVER own = count(DISTINCT problem_id) OVER ())::DOUBLE
     FROM ${study.attempts()} WHERE y IS NOT NULL GROUP BY ${series}, problem_id WINDOW own AS (PARTITION BY ${series}) ORDER BY 2, 1`,
  )) as [Float64Array, Float64Array, Float64Array, Float64Array];
  return isAlike.includes(0) && group.includes(1) ? { group, problem, rate } : undefined;
}

/** The correlation matrix of the metrics and the solve rate. Each problem is one observation. */
export async function correlate(
  study: Study,
  metrics: readonly Expression[],
): Promise<{ rows: CorrelationRow[]; notices: Notice[] }> {
  const numbers = await numbersOf(
    study.index,
    `SELECT ${[...metrics.map(perProblem), 'avg(y)'].join(', ')} FROM ${study.attempts()}
     WHERE y IS NOT NULL GROUP BY problem_id ORDER BY problem_id`,
  );
  const columns = numbers.map((column) =>
    Array.from(column, (value) => (Number.isNaN(value) ? null : value)),
  );
  const matrix = correlations(columns);
  const cellsOf = new Map<string, Cells | undefined>();
  for (const [at, metric] of metrics.entries()) {
    const series = await seriesFor(study, [metric]);
    if (!cellsOf.has(series)) cellsOf.set(series, await unevenCells(study, series));
    const cells = cellsOf.get(series);
    if (!cells) continue;
    const net = netCorrelation(columns[at] ?? [], cells);
    matrix[at]?.splice(-1, 1, net);
    matrix.at(-1)?.splice(at, 1, net);
  }
  const names = [...metrics.map(({ name }) => name), 'solve_rate'];
  return {
    rows: names.flatMap((first, row) =>
      names.map((second, column) => ({ first, second, ...(matrix[row]?.[column] as Correlation) })),
    ),
    notices: noticesOf([
      'uneven',
      [...cellsOf.values()].some(Boolean) &&
        'The correlations with solve_rate are computed after subtracting the mean of each solver and set, because the problems do not all have the same mix of graded attempts.',
    ]),
  };
}
