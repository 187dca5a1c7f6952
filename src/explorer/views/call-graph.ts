// What the page of the call graph offers. The graph itself is the figure `call-graph`.
import type { Snapshot } from '../../db/explorer/snapshot.js';
import { reposWithFunctions } from '../../study/call-graph/choice.js';
import type { CallGraphChoices } from '../api.js';

const COLUMNS = `
  SELECT column_name AS name FROM (DESCRIBE memory.functions)
  WHERE column_type IN ('INTEGER', 'BIGINT', 'DOUBLE') AND regexp_full_match(column_name, '[A-Za-z_]\\w*')
    AND column_name NOT IN ('ordinal', 'start_line', 'end_line')
  ORDER BY 1`;

const RATED = `
  SELECT f.repo, list(DISTINCT a.set_name ORDER BY a.set_name) AS sets, list(DISTINCT a.agent ORDER BY a.agent) AS agents
  FROM memory.attempts a JOIN memory.functions f USING (function_id)
  WHERE a.solved IS NOT NULL AND a.n_corruptions = 1 AND NOT a.is_check GROUP BY 1`;

export async function callGraphChoices(snapshot: Snapshot): Promise<CallGraphChoices> {
  const [repos, columns, rated] = await Promise.all([
    snapshot.withConnection((index) => reposWithFunctions(index)),
    snapshot.names(COLUMNS),
    snapshot.rows<CallGraphChoices['repos'][number]>(RATED),
  ]);
  return {
    repos: repos.map(({ repo }) => rated.find((one) => one.repo === repo) ?? { repo, sets: [], agents: [] }),
    columns,
  };
}
