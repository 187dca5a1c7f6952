// The attempts that colour the difficulty map.
import { InputError } from '../../core/errors.js';
import { shortHash } from '../../core/hash.js';
import { PromiseCache } from '../../core/promise-cache.js';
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
      SELECT problem_id, function_id, if(count(*) OVER (PARTITION BY problem_id) = 1, 'one', 'several') AS corruptions FROM memory.parts
      UNION SELECT problem_id, function_id, 'one' FROM memory.attempts ANTI JOIN memory.parts USING (problem_id) WHERE n_corruptions = 1
    ) JOIN (SELECT function_id, repo FROM memory.functions) USING (function_id)`);
  await snapshot.rows(`CREATE OR REPLACE TABLE memory.rated AS
    SELECT DISTINCT run, attempt_id, problem_id, solved, is_check, repo, corruptions
    FROM memory.attempts JOIN (SELECT DISTINCT problem_id, repo, corruptions FROM memory.broken) USING (problem_id) WHERE solved IS NOT NULL`);
}

export async function ratedRuns(snapshot: Snapshot): Promise<string[]> {
  await snapshot.once(linkAttempts);
  return snapshot.names('SELECT DISTINCT run AS name FROM memory.rated ORDER BY 1');
}

/** Returns SQL for the attempts that may be pooled, by the rule in study/coverage.ts, and the notices about them. */
function pool(snapshot: Snapshot, problems: string): Promise<{ attempts: string; notices: string[] }> {
  return snapshot.withConnection(async (index) => {
    const attempts = `memory.pooled_${shortHash('pool', problems)}`;
    await index.run(`CREATE OR REPLACE TABLE ${attempts} (problem_id TEXT, solved BOOL)`);
    try {
      const study = await openStudy(await openResults(index), { within: `problem_id IN (${problems})` });
      if (!study.hasAgents) return { attempts, notices: messagesOf(study.notices) };
      const { part, notices } = await evenPart(study);
      await index.run(
        `INSERT INTO ${attempts} SELECT problem_id, solved FROM ${part.attempts()} WHERE y IS NOT NULL`,
      );
      return { attempts, notices: messagesOf(notices) };
    } catch (error) {
      if (error instanceof InputError) return { attempts, notices: [error.message] };
      throw error;
    }
  });
}

const MOST_POOLS = 1000;
const poolsOf = async () => new PromiseCache<Awaited<ReturnType<typeof pool>>>(MOST_POOLS);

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
  { repo, run, corruptions: wanted }: { repo?: string; run?: string; corruptions?: Corruptions },
): Promise<MapRates> {
  await snapshot.once(linkAttempts);
  const inRepo = repo === undefined ? 'true' : `repo = ${sqlString(repo)}`;
  const chosen = `memory.rated WHERE ${inRepo} AND ${run === undefined ? 'NOT is_check' : `run = ${sqlString(run)}`}`;
  const corruptionChoices = (await snapshot.names(
    `SELECT DISTINCT corruptions AS name FROM ${chosen} ORDER BY 1`,
  )) as Corruptions[];
  const corruptions = corruptionChoices.find((one) => one === wanted) ?? corruptionChoices[0] ?? 'one';
  const problems = `SELECT problem_id FROM memory.broken WHERE ${inRepo} AND corruptions = '${corruptions}'`;
  const { attempts, notices } =
    run === undefined && corruptionChoices.length > 0
      ? await (await snapshot.once(poolsOf)).run(problems, () => pool(snapshot, problems))
      : { attempts: `${chosen} AND corruptions = '${corruptions}'`, notices: [] };
  const rates = `(
    SELECT function_id, count(*) AS graded, count(*) FILTER (solved) AS solved
    FROM (FROM ${attempts}) JOIN memory.broken USING (problem_id) GROUP BY function_id)`;
  return { rates, corruptions, corruptionChoices, notices };
}
