import type { Snapshot } from '../../db/explorer/snapshot.js';
import { nextCommand, REPO_SUMMARY, SET_SUMMARY } from '../../pipeline/status/status.js';
import { ESTIMATE_OF_RUN } from '../../study/adaptive-runs.js';
import type { Overview, RepoRow, RunRow, SetRow } from '../api.js';

const RUNS = `
  FROM (
    SELECT run, agent, set_name, false AS is_imported, planned, graded, errors, pending, solved, solve_rate, with_network, cost,
      is_adaptive, ${ESTIMATE_OF_RUN} AS estimate
    FROM runs
    UNION ALL
    SELECT run, agent, set_name, true, count(*), count(solved), count(*) FILTER (status = 'error'), 0,
      count(*) FILTER (solved), avg(solved::INT), count(*) FILTER (had_network),
      CASE WHEN count(cost) = count(*) THEN sum(cost) END, false, NULL
    FROM memory.attempts WHERE is_imported AND run NOT IN (SELECT run FROM stored.imported_results WHERE is_replayed)
    GROUP BY run, agent, set_name
  ) ORDER BY pending = 0, is_imported, run, agent, set_name`;

export async function overview(snapshot: Snapshot): Promise<Overview> {
  const [repos, sets, runs] = await Promise.all([
    snapshot.rows<RepoRow>(REPO_SUMMARY),
    snapshot.rows<SetRow>(SET_SUMMARY),
    snapshot.rows<RunRow>(RUNS),
  ]);
  const own = runs.filter(({ is_imported }) => !is_imported);
  return {
    repos,
    sets,
    runs,
    next: nextCommand({ repos, sets, runs: own, imported: runs.length - own.length }),
  };
}
