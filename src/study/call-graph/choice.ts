// Chooses the repository whose call graph is drawn, and the problem that is marked in it.
import { InputError } from '../../core/errors.js';
import { someNames } from '../../core/wording.js';
import { type Connection, sqlString } from '../../db/connection.js';
import { rowsOf } from '../../db/read.js';
import type { Reason } from '../../stats/reason.js';
import { setNamed } from '../corpus/corpus.js';

export interface MarkedProblem {
  id: string;
  repo: string;
  functions: string[];
}

/** `given` is a problem's id, or the start of it. */
export async function problemNamed(index: Connection, given: string): Promise<MarkedProblem> {
  const parts = await rowsOf<{ id: string; repo: string; function_id: string }>(
    index,
    `SELECT problem_id AS id, r.name AS repo, function_id
     FROM stored.parts JOIN (SELECT DISTINCT problem_id, repo_id FROM stored.set_problems) USING (problem_id)
       JOIN stored.repos r ON r.id = repo_id
     WHERE starts_with(problem_id, $given) GROUP BY ALL ORDER BY ALL`,
    { given },
  );
  const [first] = parts;
  if (!first)
    throw new InputError(
      `There is no problem ${JSON.stringify(given)} that was made from a repository of this workspace. An imported task has no call graph here. To list the problems, run: breakpoint sql "SELECT problem_id, repo, qualname FROM problems"`,
    );
  const ids = [...new Set(parts.map(({ id }) => id))];
  if (ids.length > 1)
    throw new InputError(
      `Several problems start with ${JSON.stringify(given)}: ${someNames(ids, 3)}. Give --problem more of the id.`,
    );
  return { id: first.id, repo: first.repo, functions: parts.map(({ function_id }) => function_id) };
}

/** The repositories that have functions. Those with the most problems come first, and then the largest. */
export async function reposWithFunctions(
  index: Connection,
  set?: string,
): Promise<{ repo: string; members: number }[]> {
  const sides = set === undefined ? undefined : (await setNamed(index, set)).sides;
  const members = sides
    ? `SELECT repo FROM set_members WHERE set_name IN (${sides.map(sqlString).join(', ')})`
    : 'SELECT r.name AS repo FROM stored.set_problems p JOIN stored.repos r ON r.id = p.repo_id';
  return rowsOf(
    index,
    `WITH sizes AS (
       SELECT r.name AS repo, count(*) AS size FROM stored.current_repos r JOIN stored.functions USING (analysis_id) GROUP BY 1
     )
     SELECT repo, coalesce(members, 0) AS members
     FROM sizes LEFT JOIN (SELECT repo, count(*) AS members FROM (${members}) GROUP BY 1) USING (repo)
     ORDER BY 2 DESC, size DESC, repo`,
  );
}

export async function chooseRepo(
  index: Connection,
  { repo, set }: { repo?: string | undefined; set?: string | undefined },
  problem: MarkedProblem | undefined,
): Promise<string | Reason> {
  if (problem && repo !== undefined && repo !== problem.repo)
    throw new InputError(
      `The problem ${problem.id} is in ${problem.repo}, and not in ${repo}. Remove --repo or --problem.`,
    );
  const repos = await reposWithFunctions(index, set);
  const [first] = repos;
  if (!first)
    return {
      reason: 'no repository has been analysed. Run "breakpoint add SOURCE" and "breakpoint analyze"',
    };
  const [wanted, names] = [repo ?? problem?.repo, repos.map((one) => one.repo)];
  if (wanted === undefined)
    return set !== undefined && first.members === 0
      ? { reason: `the set ${set} uses no repository whose code is in this workspace` }
      : first.repo;
  if (names.includes(wanted)) return wanted;
  throw new InputError(
    `There is no analysed repository named ${JSON.stringify(wanted)} that has functions. Run "breakpoint analyze", or give --repo one of: ${someNames(names)}.`,
  );
}
