// Results belong to problems. So the study of one set also reads the attempts that other sets made on its problems.
import { shortHash } from '../core/hash.js';
import { counted, someNames } from '../core/wording.js';
import { type Connection, sqlName, sqlString } from '../db/connection.js';
import { rowsOf } from '../db/read.js';
import { IMPORTED_DETAILS } from '../schema/result-import.js';
import { describe } from './expressions.js';
import { type Notice, noticesOf } from './notices.js';

const ALL = 'all_attempts';

/** This is much quicker than the view `set_attempts`, and most sets share no problem. */
const IS_SHARED = `SELECT 1 FROM (
    SELECT set_name, problem_id FROM stored.plans JOIN (SELECT DISTINCT name AS run, set_name FROM stored.runs) USING (run)
    UNION ALL SELECT set_name, problem_id FROM stored.imported_results
  ) WHERE set_name <> $set AND problem_id IN (
    SELECT problem_id FROM stored.set_problems WHERE set_name = $set UNION ALL SELECT problem_id FROM stored.current_tasks WHERE set_name = $set
  ) LIMIT 1`;

/**
 * The name of a relation like `all_attempts` that has every attempt of the set under the set's name. An attempt from
 * another set gets the stratum, weight, split and scores that its problem has in this set.
 */
export async function attemptsOn(index: Connection, set: string | undefined): Promise<string> {
  if (set === undefined || (await rowsOf(index, IS_SHARED, { set })).length === 0) return ALL;
  const name = `attempts_${shortHash('set', set)}`;
  const ofProblem = [...(await describe(index, 'problems')).columns.keys()].map((column) => {
    const quoted = sqlName(column);
    const mayBeImported = Object.hasOwn(IMPORTED_DETAILS, column);
    return `${mayBeImported ? `coalesce(p.${quoted}, if(a.is_imported, a.${quoted}, NULL))` : `p.${quoted}`} AS ${quoted}`;
  });
  await index.run(`CREATE TEMP TABLE IF NOT EXISTS ${name}_others AS
    FROM set_attempts WHERE set_name = ${sqlString(set)} AND run_set <> set_name`);
  await index.run(`CREATE TEMP TABLE IF NOT EXISTS ${name} AS
    FROM ${ALL} a WHERE a.set_name = ${sqlString(set)} UNION ALL
    SELECT a.* REPLACE (${ofProblem.join(', ')})
    FROM ${ALL} a JOIN ${name}_others o ON o.run = a.run AND o.attempt_id = a.attempt_id
    JOIN problems p ON p.set_name = o.set_name AND p.problem_id = o.problem_id`);
  return name;
}

/** `source` comes from `attemptsOn`, and `rows` is SQL for the part of it that the study uses. */
export async function otherSetsNotices(index: Connection, source: string, rows: string): Promise<Notice[]> {
  if (source === ALL) return [];
  const [found] = await rowsOf<{ attempts: number; sets: string[]; is_chosen: boolean }>(
    index,
    String.raw`SELECT count(DISTINCT attempt_id) AS attempts, list(DISTINCT run_set ORDER BY run_set) AS sets,
       bool_or(regexp_matches(s.sql, '(?i)\b(results|set_attempts|item_quality)\b')) AS is_chosen
     FROM ${source}_others o SEMI JOIN (${rows}) USING (run, attempt_id) JOIN stored.sets s ON s.name = o.set_name`,
  );
  if (!found?.attempts) return [];
  const bias = found.is_chosen
    ? " This set's query reads results, so a rate from the attempts that it read is biased."
    : '';
  return noticesOf([
    'other_sets',
    `This includes ${counted(found.attempts, 'attempt')} on the same problems in ${someNames(found.sets, 3)}.${bias}`,
  ]);
}
