import { numbersOf } from '../../db/read.js';
import { type Correlation, correlations } from '../../stats/correlation.js';
import type { Expression } from './expressions.js';
import { perProblem } from './metrics.js';
import type { Study } from './study.js';

export type CorrelationRow = { first: string; second: string } & Correlation;

/** The whole matrix, over problems, of the metrics and each problem's solve rate. */
export async function correlate(study: Study, metrics: readonly Expression[]): Promise<CorrelationRow[]> {
  const columns = await numbersOf(
    study.index,
    `SELECT ${[...metrics.map(perProblem), 'avg(y)'].join(', ')} FROM ${study.attempts()}
     WHERE y IS NOT NULL GROUP BY problem_id ORDER BY problem_id`,
  );
  const names = [...metrics.map(({ name }) => name), 'solve_rate'];
  const matrix = correlations(
    columns.map((column) => Array.from(column, (value) => (Number.isNaN(value) ? null : value))),
  );
  return matrix.flatMap((row, first) =>
    row.map((cell, second) => ({ first: names[first] as string, second: names[second] as string, ...cell })),
  );
}
