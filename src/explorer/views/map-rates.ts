// The attempts that colour the difficulty map.
import { InputError } from '../../core/errors.js';
import { sqlString } from '../../db/connection.js';
import type { Snapshot } from '../../db/explorer/snapshot.js';
import { evenPart } from '../../study/coverage.js';
import { messagesOf } from '../../study/notices.js';
import { openResults, openStudy } from '../../study/open-study.js';
import type { Corruptions, DifficultyMap } from '../api.js';

/** Fills memory.broken with each problem's functions on the map, and memory.rated with the graded attempts at them. */
async function linkAttempts(snapshot: Snapshot): Promise<void> {
  await snapshot.rows(`CREATE OR REPLACE TABLE memory.broken AS
    FROM (
      SELECT problem_id, function_id, if(count(*) OVER (PARTITION BY problem_id) = 1, 'one', 'several') AS corruptions FROM stored.parts
      UNION SELECT problem_id, function_id, 'one' FROM memory.attempts ANTI JOIN stored.parts USING (problem_id) WHERE n_corruptions = 1
    ) SEMI JOIN memory.functions USING (function_id)`);
  await snapshot.rows(`CREATE OR REPLACE TABLE memory.rated AS
    SELECT DISTINCT run, attempt_id, problem_id, solved, is_check, corruptions
    FROM memory.attempts JOIN (SELECT DISTINCT problem_id, corruptions FROM memory.broken) USING (problem_id) WHERE solved IS NOT NULL`);
}

export async function ratedRuns(snapshot: Snapshot): Promise<string[]> {
  await snapshot.once(linkAttempts);
  return snapshot.names('SELECT DISTINCT run AS name FROM memory.rated ORDER BY 1');
}

/** Fills a table with the attempts that may be pooled, by the rule in study/coverage.ts. Returns the notices about them. */
const poolOf =
  (corruptions: Corruptions) =>
  (snapshot: Snapshot): Promise<string[]> =>
    snapshot.withConnection(async (index) => {
      const table = `memory.pooled_${corruptions}`;
      await index.run(`CREATE OR REPLACE TABLE ${table} (problem_id TEXT, solved BOOL)`);
      const within = `problem_id IN (SELECT problem_id FROM memory.broken WHERE corruptions = '${corruptions}')`;
      try {
        const { part, notices } = await evenPart(await openStudy(await openResults(index), { within }));
        if (part.hasAgents)
          await index.run(
            `INSERT INTO ${table} SELECT problem_id, solved FROM ${part.attempts()} WHERE y IS NOT NULL`,
          );
        return messagesOf(part.hasAgents ? notices : part.notices);
      } catch (error) {
        if (error instanceof InputError) return [error.message];
        throw error;
      }
    });

const POOLS = { one: poolOf('one'), several: poolOf('several') };

interface MapRates extends Pick<DifficultyMap, 'corruptions' | 'corruptionChoices' | 'notices'> {
  /** SQL for the graded and the solved attempts of each function. */
  rates: string;
}

/**
 * A problem with several corruptions is harder than any one of its functions, so the two kinds of problem are never
 * mixed. oracle and noop are counted only if the user chooses one of their runs.
 */
export async function mapRates(
  snapshot: Snapshot,
  { run, corruptions: wanted }: { run?: string | undefined; corruptions?: Corruptions | undefined },
): Promise<MapRates> {
  await snapshot.once(linkAttempts);
  const chosen = `memory.rated WHERE ${run === undefined ? 'NOT is_check' : `run = ${sqlString(run)}`}`;
  const corruptionChoices = (await snapshot.names(
    `SELECT DISTINCT corruptions AS name FROM ${chosen} ORDER BY 1`,
  )) as Corruptions[];
  const corruptions = corruptionChoices.find((one) => one === wanted) ?? corruptionChoices[0] ?? 'one';
  const isPooled = run === undefined && corruptionChoices.length > 0;
  const notices = isPooled ? await snapshot.once(POOLS[corruptions]) : [];
  const attempts = isPooled ? `memory.pooled_${corruptions}` : `${chosen} AND corruptions = '${corruptions}'`;
  const rates = `(
    SELECT function_id, count(*) AS graded, count(*) FILTER (solved) AS solved
    FROM (FROM ${attempts}) JOIN memory.broken USING (problem_id) GROUP BY function_id)`;
  return { rates, corruptions, corruptionChoices, notices };
}
