// Implements --exclude and --exclude-repos, which stop a set from using what another set holds.
import type { Connection } from '../../db/connection.js';
import { rowsOf, withIndex } from '../../db/read.js';
import { type Member, reserveIn } from '../../schema/set.js';
import type { Stored } from '../../schema/subjects.js';
import { readBlob } from '../../store/blobs.js';
import { listRecords } from '../../store/records.js';
import type { Workspace } from '../../store/workspace.js';
import type { SelectedRows, SetContents } from './selection.js';
import { namedSet } from './sets.js';

export type Exclusion = NonNullable<Stored<'set'>['apart_from']>[number];

/** A set's members, with the refills and the partners that its problems brought in. */
const HELD_ITEMS = `
  SELECT h.function_id, h.problem_id, r.name AS repo FROM (
    SELECT function_id, problem_id, repo_id FROM stored.members WHERE set_name = $set
    UNION
    SELECT p.function_id, problem_id, repo_id FROM stored.set_problems JOIN stored.parts p USING (problem_id)
    WHERE set_name = $set
  ) h JOIN stored.repos r ON r.id = h.repo_id`;

interface HeldItem {
  function_id: string;
  problem_id: string | null;
  repo: string;
}

/** The prefix keeps a repository's name from being confused with a function id or a problem id. */
const repoKey = (name: string): string => `repo ${name}`;

async function takenBy(
  index: Connection,
  others: (Exclusion & { byProblem?: boolean })[],
): Promise<Set<string | null>> {
  const taken = new Set<string | null>();
  for (const { set, by, byProblem } of others) {
    for (const { function_id, problem_id, repo } of await rowsOf<HeldItem>(index, HELD_ITEMS, { set }))
      taken.add(by === 'repo' ? repoKey(repo) : byProblem ? problem_id : function_id);
  }
  return taken;
}

/** If both sets hold problems, the same problems are excluded. Otherwise we compare the corrupted functions. */
export async function withoutExcluded(
  workspace: Workspace,
  index: Connection,
  { holds, rows }: { holds: SetContents; rows: SelectedRows[] },
  others: Exclusion[],
): Promise<SelectedRows[]> {
  if (others.length === 0) return rows;
  const taken = await takenBy(
    index,
    others.map((other) => ({
      ...other,
      byProblem: namedSet(workspace, other.set).holds === 'problems' && holds === 'problems',
    })),
  );
  const parts =
    holds === 'problems'
      ? await rowsOf<HeldItem>(index, 'SELECT problem_id, function_id FROM problem_parts')
      : [];
  for (const { problem_id, function_id } of parts) if (taken.has(function_id)) taken.add(problem_id);
  return rows.filter(({ id, stored }) => !taken.has(id) && !taken.has(repoKey(stored.repo)));
}

/**
 * The rows that may refill a set's cells, in order. An exclusion applies to both of its sets, so this also leaves out
 * the functions of any later set that excluded this set.
 */
export async function reserveOf(workspace: Workspace, set: Stored<'set'>): Promise<Member[]> {
  const reserve = reserveIn(set, (hash) => readBlob(workspace, hash));
  if (reserve.length === 0) return reserve;
  const later = listRecords(workspace, 'set').flatMap(({ name, apart_from = [] }) =>
    apart_from.filter((other) => other.set === set.name).map(({ by }) => ({ set: name, by })),
  );
  const others = [...(set.apart_from ?? []), ...later];
  if (others.length === 0) return reserve;
  const taken = await withIndex(workspace, (index) => takenBy(index, others));
  const names = new Map(listRecords(workspace, 'repo').map(({ id, name }) => [id, name]));
  return reserve.filter(
    ({ function_id, repo_id }) => !taken.has(function_id) && !taken.has(repoKey(names.get(repo_id) ?? '')),
  );
}
