// Breakpoint's hard set: at or above the 90th percentile in both code lines and harmonic centrality.
import { rowsOf } from '../db/read.js';
import type { Reason } from '../stats/reason.js';
import type { Study } from '../study/study.js';

export interface HardSetRule {
  /** SQL that is true, false, or NULL for a problem without metrics. */
  sql: string;
  /** The smallest values that reach the 90th percentile. Null if no problem reaches it. */
  lines: number | null;
  harmonic: number | null;
  definition: string;
}

/**
 * An imported task has percentiles only within its own code. If the study has such tasks, we compute the 90th
 * percentile among the study's problems instead.
 */
export async function hardSetRule(study: Study): Promise<HardSetRule | Reason> {
  const [found] = await rowsOf<{
    varies: boolean | null;
    frozen: boolean;
    lines: number | null;
    harmonic: number | null;
  }>(
    study.index,
    `SELECT min(code_line_count) < max(code_line_count) AND min(harmonic) < max(harmonic) AS varies,
       count(local_difficulty) = count(*) AND count(*) FILTER (method IN ('swe-bench', 'swe-smith')) = 0 AS frozen,
       CASE WHEN frozen THEN min(code_line_count) FILTER (local_difficulty >= 0.9) ELSE quantile_disc(code_line_count, 0.9) END AS lines,
       CASE WHEN frozen THEN min(harmonic) FILTER (system_difficulty >= 0.9) ELSE quantile_disc(harmonic, 0.9) END AS harmonic
     FROM (SELECT DISTINCT problem_id, method, code_line_count, harmonic, local_difficulty, system_difficulty FROM study WHERE code_line_count > 0 AND harmonic >= 0)`,
  );
  if (!found?.varies) return { reason: 'code_line_count or harmonic is constant or NULL' };
  const { frozen, lines, harmonic } = found;
  const test = frozen
    ? 'local_difficulty >= 0.9 AND system_difficulty >= 0.9'
    : `code_line_count >= ${lines} AND harmonic >= '${harmonic}'::DOUBLE`;
  const among = frozen ? "the workspace's functions when the set was made" : 'these problems';
  return {
    sql: `CASE WHEN code_line_count > 0 AND harmonic >= 0 THEN ${test} END`,
    lines,
    harmonic,
    definition: `The hard set contains the problems that are at or above the 90th percentile of ${among}, in both code lines and harmonic centrality.`,
  };
}
