// A set's percentiles are fixed when it is made, among the functions that the workspace has at that time. So the
// percentiles of sets that were made at different times may not be on the same scale.
import type { Connection } from '../db/connection.js';
import { rowsOf } from '../db/read.js';
import { scoresAmongFunctions } from '../difficulty/prior.js';
import type { Notice } from './notices.js';

const SCORES = ['difficulty', 'local_difficulty', 'system_difficulty'];

export const RESCALED: Notice = {
  kind: 'rescaled',
  message:
    'The percentiles of these problems were fixed at different times, so they are not on the same scale. Here, difficulty, local_difficulty and system_difficulty are recomputed among the current functions of the workspace. A set that is studied alone keeps its own percentiles.',
};

/** If all scores are on the same scale, a percentile always rises with its metric. */
const isOutOfOrder = (metric: string, score: string): string => `EXISTS (
  FROM (SELECT ${metric} AS value, min(${score}) AS least, max(${score}) AS most FROM scored GROUP BY 1)
  QUALIFY most - least > 1e-9 OR least <= lag(most) OVER (ORDER BY value))`;

async function isMixed(index: Connection, rows: string): Promise<boolean> {
  // An imported task has percentiles within its own code. If the workspace has no sets of its own, we keep that scale.
  if ((await rowsOf(index, 'FROM stored.members LIMIT 1')).length === 0) return false;
  const [found] = await rowsOf<{ is_mixed: boolean }>(
    index,
    `WITH scored AS MATERIALIZED (
       SELECT DISTINCT set_name, function_id, n_corruptions, files_changed IS NOT NULL AS is_task, code_line_count, harmonic, ${SCORES.join(', ')}
       FROM (${rows}) WHERE local_difficulty IS NOT NULL
     ), sets AS (
       SELECT bool_and(coalesce(${SCORES.map((name) => `abs(x.${name} - s.${name}) < 1e-9`).join(' AND ')}, false)) AS is_current
       FROM scored x LEFT JOIN stored.scores s USING (function_id) WHERE coalesce(n_corruptions, 1) = 1 GROUP BY set_name
     )
     SELECT EXISTS (FROM scored WHERE NOT is_task) AND EXISTS (FROM stored.scores) AND (
       (SELECT count(DISTINCT is_current) > 1 FROM sets)
       OR ${isOutOfOrder('code_line_count', 'local_difficulty')} OR ${isOutOfOrder('round(harmonic, 14)', 'system_difficulty')}
     ) AS is_mixed`,
  );
  return Boolean(found?.is_mixed);
}

/**
 * `rows` is SQL with the columns of `problems`, and `tested` selects some of those rows. If the scores in `tested` are
 * not on the same scale, returns SQL for `rows` with recomputed scores. The new scores follow the definition of the
 * view difficulty_scores, among the workspace's current functions.
 */
export async function onOneScale(
  index: Connection,
  table: string,
  rows: string,
  tested = rows,
): Promise<string | undefined> {
  if (!(await isMixed(index, tested))) return undefined;
  await index.run(`CREATE OR REPLACE TEMP TABLE ${table} AS ${scoresAmongFunctions(rows)}`);
  return `SELECT x.* REPLACE (${SCORES.map((name) => `s.${name} AS ${name}`).join(', ')})
    FROM (${rows}) x LEFT JOIN ${table} s ON s.lines = x.code_line_count AND s.reach = round(x.harmonic, 14) AND x.difficulty IS NOT NULL`;
}
