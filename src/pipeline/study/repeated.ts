// Two ways of trying more than once: independent samples, and submissions within one attempt.
import { counted } from '../../core/wording.js';
import { rowsOf } from '../../db/read.js';
import type { Study } from './study.js';

async function greatest(study: Study, sql: string): Promise<number> {
  const [row] = await rowsOf<{ most: number | null }>(study.index, `SELECT max(n) AS most FROM (${sql})`);
  return row?.most ?? 0;
}

export const mostSamples = (study: Study, by: readonly string[], checks = false): Promise<number> =>
  greatest(
    study,
    `SELECT count(y) AS n FROM ${study.attempts({ per: by, checks })} GROUP BY ${[...by, 'solver', 'problem_id'].join(', ')}`,
  );

export const mostSubmissions = (study: Study): Promise<number> =>
  greatest(study, `SELECT greatest(solved_at_submission, submissions) AS n FROM ${study.attempts()}`);

/** The unbiased 1 - C(n - c, k) / C(n, k), for a cell of at least `least` samples. */
export const passAt = (k: number, least: number): string => `CASE
  WHEN count(y) < ${Math.max(k, least)} THEN NULL WHEN sum(y) = 0 THEN 0 WHEN count(y) - sum(y) < ${k} THEN 1
  ELSE 1 - exp(lgamma(count(y) - sum(y) + 1) - lgamma(count(y) - sum(y) - ${k} + 1) - lgamma(count(y) + 1) + lgamma(count(y) - ${k} + 1)) END`;

export const tooFewSamples = (k: number): string => `no problem has ${counted(k, 'sample')}`;

/** An attempt that records neither number has no place on this scale. */
export const solvedBy = (submission: number): string =>
  `avg(y * coalesce(solved_at_submission <= ${submission}, false)::INT)
     FILTER (solved_at_submission IS NOT NULL OR submissions IS NOT NULL OR status = 'error')`;

/** Every number up to 8, and above that the powers of two and the last. */
export function stepsUpTo(most: number): number[] {
  if (most <= 8) return Array.from({ length: most }, (_, at) => at + 1);
  return [...Array.from({ length: Math.ceil(Math.log2(most)) }, (_, at) => 2 ** at), most];
}
