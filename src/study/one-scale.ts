// A set freezes its percentiles among the functions of that day. Those of two days are not on one scale.
import type { Connection } from '../db/connection.js';
import { rowsOf } from '../db/read.js';
import { scoresAmongFunctions } from '../difficulty/prior.js';
import type { Notice } from './notices.js';

const SCORES = ['difficulty', 'local_difficulty', 'system_difficulty'];

export const RESCALED: Notice = {
  kind: 'rescaled',
  message:
    "These problems' percentiles were frozen at different times, so difficulty, local_difficulty and system_difficulty are here taken among the workspace's functions of today. One set alone keeps its own.",
};

/** On one scale, a percentile rises with its metric. */
const isOutOfOrder = (metric: string, score: string): string => `EXISTS (
  FROM (SELECT ${metric} AS value, min(${score}) AS least, max(${score}) AS most FROM scored GROUP BY 1)
  QUALIFY most - least > 1e-9 OR least <= lag(most) OVER (ORDER BY value))`;

async function isMixed(index: Connection, rows: string): Promise<boolean> {
  // An imported task's percentiles are within its own code. With no problem of ours beside it, that is the scale.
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
 * `rows` has the columns of `problems`. Where the scores of `tested`, which are some of them, are not on one scale, this
 * returns `rows` with scores by the definition of the view difficulty_scores, among today's functions.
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
