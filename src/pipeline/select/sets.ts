import { InputError } from '../../core/errors.js';
import { canonicalJson } from '../../core/hash.js';
import { shellWord } from '../../core/wording.js';
import { putTables } from '../../db/parquet.js';
import { readRows, withIndex } from '../../db/read.js';
import { setId } from '../../schema/ids.js';
import { FROZEN_VALUES, type Member } from '../../schema/set.js';
import type { RecordBody, Stored } from '../../schema/subjects.js';
import { putBlob } from '../../store/blobs.js';
import { withLock } from '../../store/lock.js';
import { findRecord, hasRecord, listRecords, publish } from '../../store/records.js';
import type { Workspace } from '../../store/workspace.js';
import { namedSets } from '../../study/corpus/sets.js';
import type { FrozenColumn } from './frozen-columns.js';

export function namedSet(workspace: Workspace, name: string): Stored<'set'> {
  const set = findRecord(workspace, 'set', setId(name));
  if (set) return set;
  const known = listRecords(workspace, 'set')
    .map((other) => other.name)
    .sort();
  const others = known.length ? `Use one of: ${known.join(', ')}. Or make it` : 'Make it';
  throw new InputError(
    `There is no set "${name}" in ${workspace.root}. ${others} with: breakpoint select ${shellWord(name)} --sql QUERY`,
  );
}

export const noProblemsIn = ({ name, holds }: Stored<'set'>): string =>
  holds === 'tasks'
    ? `The set "${name}" holds imported tasks, which are for analysis and have no environment. Load results on them with "breakpoint import results FILE".`
    : `The set "${name}" has no problems. Make them with "breakpoint corrupt ${shellWord(name)}", and lower --min-failing if that command rejects every function.`;

export async function setWithProblems(workspace: Workspace, name: string): Promise<Stored<'set'>> {
  const set = namedSet(workspace, name);
  const rows = await readRows(workspace, 'SELECT 1 FROM stored.set_problems WHERE set_name = $name LIMIT 1', {
    name,
  });
  if (rows.length === 0) throw new InputError(noProblemsIn(set));
  return set;
}

/** The set of this name, or both sides if the name was given to `select --split`. Each must have problems. */
export async function problemSets(workspace: Workspace, name: string): Promise<Stored<'set'>[]> {
  const named = (await withIndex(workspace, namedSets)).find((set) => set.name === name);
  const sets: Stored<'set'>[] = [];
  for (const side of named?.sides ?? [name]) sets.push(await setWithProblems(workspace, side));
  return sets;
}

type SetBody = RecordBody<'set'>;

export type NewSet = Omit<SetBody, 'created_at' | 'refill' | 'frozen_columns' | 'tables'> & {
  frozen?: FrozenColumn[];
  refill: (Omit<NonNullable<SetBody['refill']>, 'reserve'> & { reserve: Member[] }) | undefined;
};

const identityOf = ({ sql, seed, selection, members, hidden_tests }: NewSet | SetBody): string =>
  canonicalJson([
    sql,
    seed,
    selection,
    hidden_tests,
    members.map((member) => [member.function_id, member.problem_id, member.repo_id]),
  ]);

/** Refuses a name that another set has. */
export function checkNameFree(workspace: Workspace, set: NewSet): void {
  const existing = findRecord(workspace, 'set', setId(set.name));
  if (existing && identityOf(existing) !== identityOf(set)) {
    throw new InputError(
      `The set "${set.name}" already exists, with another query or other members. A set cannot be changed, so choose another name.`,
    );
  }
}

/**
 * Stores all of the sets or none. Returns false if identical sets already exist, so a script can safely be run again.
 */
export function freeze(workspace: Workspace, sets: NewSet[]): Promise<boolean> {
  return withLock(workspace, 'names', async () => {
    for (const set of sets) checkNameFree(workspace, set);
    const missing = sets.filter(({ name }) => !hasRecord(workspace, 'set', setId(name)));
    for (const { refill, frozen = [], ...set } of missing) {
      const frozen_values = frozen.flatMap(({ name, values }) =>
        [...values].map(([subject_id, value]) => ({ set_name: set.name, subject_id, name, value })),
      );
      publish(workspace, 'set', setId(set.name), {
        ...set,
        ...(frozen.length > 0 && {
          frozen_columns: frozen,
          tables: await putTables(workspace, { frozen_values: FROZEN_VALUES }, { frozen_values }),
        }),
        created_at: new Date().toISOString(),
        refill: refill && { ...refill, reserve: putBlob(workspace, JSON.stringify(refill.reserve)) },
      });
    }
    return missing.length > 0;
  });
}
