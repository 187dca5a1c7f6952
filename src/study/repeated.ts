// Two ways of trying more than once: independent samples, and submissions within one attempt.
import { counted } from '../core/wording.js';
import { sqlString } from '../db/connection.js';
import { rowsOf } from '../db/read.js';
import type { Study } from './study.js';

async function greatest(study: Study, sql: string): Promise<number> {
  const [row] = await rowsOf<{ most: number | null }>(study.index, `SELECT max(n) AS most FROM (${sql})`);
  return row?.most ?? 0;
}

/** For each group, finds the most samples that at least half of its problems have. Returns the maximum over groups. */
export function usualSamples(study: Study, by: readonly string[], checks = false): Promise<number> {
  return greatest(
    study,
    `SELECT quantile_disc(n, 0.5) AS n FROM (
       SELECT row(${[...by, '0'].join(', ')}) AS keys, count(y) AS n FROM ${study.attempts({ per: by, checks, isListed: true })}
       GROUP BY 1, solver, problem_id
     ) WHERE n > 0 GROUP BY keys`,
  );
}

export const mostSubmissions = (study: Study): Promise<number> =>
  greatest(study, `SELECT greatest(solved_at_submission, submissions) AS n FROM ${study.attempts()}`);

/** SQL for the unbiased pass@k estimate, 1 - C(n - c, k) / C(n, k). NULL for a cell with fewer than `least` samples. */
export const passAt = (k: number, least: number): string => `CASE
  WHEN count(y) < ${Math.max(k, least)} THEN NULL WHEN sum(y) = 0 THEN 0 WHEN count(y) - sum(y) < ${k} THEN 1
  ELSE 1 - exp(lgamma(count(y) - sum(y) + 1) - lgamma(count(y) - sum(y) - ${k} + 1) - lgamma(count(y) + 1) + lgamma(count(y) - ${k} + 1)) END`;

/** `cells` is the number of pairs of solver and problem that have at least `k` samples. */
export const tooFewSamples = (k: number, cells: number): string =>
  `${cells ? 'fewer than half of the problems have' : 'no problem has'} ${counted(k, 'sample')}`;

/** A solver is included only if each of its solved attempts records which submission solved the problem. */
export async function solvedBy(study: Study, submissions: readonly number[]): Promise<string[]> {
  const rows = await rowsOf<{ solver: string }>(
    study.index,
    `SELECT solver FROM study GROUP BY 1
     HAVING count(coalesce(solved_at_submission, submissions)) > 0 AND count(*) FILTER (y = 1 AND solved_at_submission IS NULL) = 0`,
  );
  const placed = ['NULL', ...rows.map(({ solver }) => sqlString(solver))].join(', ');
  return submissions.map(
    (submission) =>
      `avg(y * coalesce(solved_at_submission <= ${submission}, false)::INT) FILTER (solver IN (${placed}))`,
  );
}

/** Every number from 1 to `most`, if `most` is 8 or less. Otherwise the powers of two below `most`, and then `most`. */
export function stepsUpTo(most: number): number[] {
  if (most <= 8) return Array.from({ length: most }, (_, at) => at + 1);
  return [...Array.from({ length: Math.ceil(Math.log2(most)) }, (_, at) => 2 ** at), most];
}
