// Reasons why a figure of rates says nothing. Each function returns undefined if the figure does say something.
import { groupBy } from '../core/collections.js';
import { counted } from '../core/wording.js';
import { rowsOf } from '../db/read.js';
import type { Study } from '../study/study.js';

/** With fewer solved or unsolved problems than this, a trend is only the position of those few problems. */
const LEAST_OF_EACH_OUTCOME = 3;

export function allAtAnEnd(rates: readonly number[]): string | undefined {
  const distinct = [...new Set(rates)];
  return distinct.length === 1 && (distinct[0] === 0 || distinct[0] === 1)
    ? `every rate is ${100 * distinct[0]}%`
    : undefined;
}

type SeriesRate = { series: string; rate: number };

export const areLevel = (points: readonly SeriesRate[]): boolean =>
  [...groupBy(points, ({ series }) => series).values()].every((own) =>
    own.every(({ rate }) => rate === own[0]?.rate),
  );

export function linesAtTheEnds(points: readonly SeriesRate[]): string | undefined {
  const rates = points.map(({ rate }) => rate);
  const isAtEnds = areLevel(points) && rates.every((rate) => rate === 0 || rate === 1);
  return isAtEnds ? (allAtAnEnd(rates) ?? 'every line is level, at 0% or at 100%') : undefined;
}

/** For a figure that relates the outcome to the problems. `where` selects the attempts that the figure uses. */
export async function tooFewOutcomes(study: Study, where = 'true'): Promise<string | undefined> {
  const agents = await rowsOf<{ solved: number; unsolved: number }>(
    study.index,
    `SELECT count(DISTINCT problem_id) FILTER (y > 0) AS solved, count(DISTINCT problem_id) FILTER (y < 1) AS unsolved
     FROM ${study.attempts({ per: ['solver'] })} WHERE y IS NOT NULL AND ${where} GROUP BY solver`,
  );
  if (agents.some(({ solved, unsolved }) => Math.min(solved, unsolved) >= LEAST_OF_EACH_OUTCOME))
    return undefined;
  for (const [outcome, verb] of [['solved', 'solved'] as const, ['unsolved', 'failed'] as const]) {
    const most = Math.max(0, ...agents.map((agent) => agent[outcome]));
    if (most === 0) return `no agent ${verb} any problem`;
    if (most < LEAST_OF_EACH_OUTCOME) return `no agent ${verb} more than ${counted(most, 'problem')}`;
  }
  return 'each agent solved almost all of the problems or almost none';
}
