// Problems that share a function are similar. If cross-validation trains on one of them and tests on another, the model
// seems better than it is. So we group such problems into families.
import { rowsOf } from '../db/read.js';
import type { StudiedProblem } from './responses.js';
import type { Study } from './study.js';

/** An imported result may identify its function only by repository, path and name. */
const FUNCTIONS = `
  SELECT problem_id, function_id AS key FROM problem_parts
  UNION SELECT problem_id, function_id FROM problems WHERE function_id IS NOT NULL
  UNION SELECT problem_id, concat_ws(chr(10), repo, path, qualname) FROM stored.imported_results WHERE qualname IS NOT NULL`;

/** Labels each problem with the first problem id in its family. `problems` must be sorted by id. */
export async function familiesOf({ index }: Study, problems: readonly StudiedProblem[]): Promise<string[]> {
  const numbers = new Map(problems.map(({ problem_id }, at) => [problem_id, at]));
  const parents = [...problems.keys()];
  const rootOf = (start: number): number => {
    let root = start;
    while (parents[root] !== root) root = parents[root] as number;
    parents[start] = root;
    return root;
  };
  const holders = new Map<string, number>();
  for (const { problem_id, key } of await rowsOf<{ problem_id: string; key: string }>(index, FUNCTIONS)) {
    const own = numbers.get(problem_id);
    if (own === undefined) continue;
    const roots = [rootOf(own), rootOf(holders.get(key) ?? own)];
    parents[Math.max(...roots)] = Math.min(...roots);
    holders.set(key, own);
  }
  return problems.map((_, at) => problems[rootOf(at)]?.problem_id as string);
}
