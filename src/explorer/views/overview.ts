import type { Snapshot } from '../../db/explorer/snapshot.js';
import type { Overview, RepoRow, RunRow, SetRow } from '../api.js';

const REPOS = `
  SELECT repo, origin, functions_count AS functions, outcome AS baseline, passing_tests AS tests,
    (SELECT count(*) FROM screenings s WHERE s.repo = r.repo) AS screened
  FROM repos r JOIN baselines USING (repo) ORDER BY repo`;

const SETS = 'SELECT set_name, holds, members, problems FROM sets ORDER BY created_at, set_name';

const RUNS = `
  FROM (
    SELECT run, agent, set_name, false AS is_imported, planned, graded, errors, pending, solved, solve_rate, with_network, cost
    FROM runs
    UNION ALL
    SELECT run, agent, set_name, true, count(*), count(solved), count(*) FILTER (status = 'error'), 0,
      count(*) FILTER (solved), avg(solved::INT), 0, CASE WHEN count(cost) = count(*) THEN sum(cost) END
    FROM memory.attempts WHERE is_imported GROUP BY run, agent, set_name
  ) ORDER BY pending = 0, is_imported, run, agent, set_name`;

export async function overview(snapshot: Snapshot): Promise<Overview> {
  const [repos, sets, runs] = await Promise.all([
    snapshot.rows<RepoRow>(REPOS),
    snapshot.rows<SetRow>(SETS),
    snapshot.rows<RunRow>(RUNS),
  ]);
  return { repos, sets, runs };
}
