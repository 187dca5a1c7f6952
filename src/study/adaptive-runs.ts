// Finds the runs that an analysis must leave out: adaptive runs, and replayed results that the selection already has.
import { counted, someNames } from '../core/wording.js';
import { type Connection, sqlString } from '../db/connection.js';
import { rowsOf } from '../db/read.js';
import type { Estimate } from '../difficulty/adaptive.js';
import { estimateText, type Notice, noticesOf } from './notices.js';

const MOST_LISTED = 5;

/** The estimate of a row of the view `runs`, as one value. */
export const ESTIMATE_OF_RUN = `CASE WHEN estimated_rate IS NOT NULL
  THEN {rate: estimated_rate, low: estimate_low, high: estimate_high} END`;

async function adaptiveMessage(index: Connection, rows: string, isKept: boolean): Promise<string | false> {
  const runs = await rowsOf<{ run: string; estimate: Estimate | null }>(
    index,
    `SELECT run, ${ESTIMATE_OF_RUN} AS estimate FROM runs WHERE run IN (SELECT run FROM (${rows}) WHERE is_adaptive) ORDER BY run`,
  );
  if (runs.length === 0) return false;
  const listed = runs
    .slice(0, MOST_LISTED)
    .map(({ run, estimate }) =>
      estimate
        ? `${JSON.stringify(run)} has an estimated solve rate of ${estimateText(estimate)}.`
        : `${JSON.stringify(run)} has no current estimate. Run its eval command again to get one.`,
    );
  const some = counted(runs.length, 'adaptive run');
  return [
    isKept
      ? `The fit includes ${some}. The raw rate of such a run is biased toward 50%, so it is not shown.`
      : `${some} left out, because the raw rate of such a run is biased toward 50%.`,
    ...listed,
    ...(runs.length > MOST_LISTED ? ['The view runs has the other estimates.'] : []),
  ].join(' ');
}

/** The replayed runs whose every result is also in one other run of the same agent. Of two equal runs, one stays. */
async function copiesIn(index: Connection, rows: string): Promise<string[]> {
  const copies = await rowsOf<{ run: string }>(
    index,
    `WITH imported AS MATERIALIZED (
       SELECT run, problem_id, mode, sample, solved, regexp_replace(agent, '^replay:', '') AS name,
         starts_with(agent, 'replay:') AS is_replayed, count(*) OVER (PARTITION BY run) AS size
       FROM (SELECT run, agent, problem_id, mode, sample, solved FROM (${rows}) WHERE is_imported)
     )
     SELECT DISTINCT c.run FROM imported c JOIN imported o ON o.name = c.name AND o.problem_id = c.problem_id
       AND o.sample = c.sample AND o.mode IS NOT DISTINCT FROM c.mode AND o.solved IS NOT DISTINCT FROM c.solved
     WHERE c.is_replayed AND (NOT o.is_replayed OR o.size > c.size OR o.run < c.run)
     GROUP BY c.run, o.run, c.size HAVING count(*) = c.size ORDER BY 1`,
  );
  return copies.map(({ run }) => run);
}

/** `rows` is SQL for the attempts that the user selected. Returns the condition for the rows that stay. */
export async function leftOutRuns(
  index: Connection,
  rows: string,
  keepsAdaptive: boolean,
): Promise<{ kept: string; notices: Notice[] }> {
  const [has] = await rowsOf<Record<'adaptive' | 'replayed', boolean>>(
    index,
    'SELECT EXISTS (FROM stored.adaptive_runs) AS adaptive, EXISTS (FROM stored.imported_results WHERE is_replayed) AS replayed',
  );
  const adaptive = has?.adaptive ? await adaptiveMessage(index, rows, keepsAdaptive) : false;
  const usable = adaptive && !keepsAdaptive ? 'NOT is_adaptive' : 'true';
  const copies = has?.replayed ? await copiesIn(index, `FROM (${rows}) WHERE ${usable}`) : [];
  return {
    kept: copies.length > 0 ? `${usable} AND run NOT IN (${copies.map(sqlString).join(', ')})` : usable,
    notices: noticesOf(
      ['adaptive', adaptive],
      [
        'copies',
        copies.length > 0 &&
          `${counted(copies.length, 'replayed run')} left out, because another run has the same results of the same agent: ${someNames(copies, 3)}.`,
      ],
    ),
  };
}
