// Works out which records of a bundle a workspace lacks, and stores them. Equal ids and names must mean equal things, so
// a bundle that disagrees with the workspace is refused.
import { setImmediate } from 'node:timers/promises';
import { putTables } from '../../db/parquet.js';
import { readUserParquet } from '../../db/user-parquet.js';
import { filledColumns } from '../../schema/result-import.js';
import { FROZEN_VALUES, reserveIn } from '../../schema/set.js';
import { putBlob } from '../../store/blobs.js';
import { BUNDLED_KINDS, type BundleRecords, bundledId } from '../../store/bundle.js';
import { withLock } from '../../store/lock.js';
import { publish, replaceRecord } from '../../store/records.js';
import { blobsIn } from '../../store/references.js';
import type { Workspace } from '../../store/workspace.js';
import { placeRepos } from './place-repos.js';
import { type ImportedRows, placeResults } from './place-results.js';
import { placeSets } from './place-sets.js';
import type { Bundle } from './read-bundle.js';

export interface RestoreChoice {
  /** Each set's name in the workspace, by its name in the bundle. */
  names: Map<string, string>;
  /** The variables that the user lets the bundle's tests have. */
  variables: string[];
}

export interface Restoration {
  records: BundleRecords;
  /** The id in the workspace of each repository. */
  repoIds: Map<string, string>;
  imported: ImportedRows[];
  notes: string[];
}

/** It stores nothing. */
export async function planRestoration(
  workspace: Workspace,
  bundle: Bundle,
  choice: RestoreChoice,
): Promise<Restoration> {
  const records: BundleRecords = structuredClone(bundle.records);
  const notes: string[] = [];
  const repoIds = placeRepos(workspace, bundle, records, choice.variables, notes);
  await placeSets(workspace, bundle, records, choice.names, notes);
  const imported = await placeResults(workspace, bundle, records, choice.names, notes);
  return { records, repoIds, imported, notes };
}

/** Gives every field `repo_id` the repository's id in the workspace. */
function withRepoIds<T>(value: T, ids: Map<string, string>): T {
  if ([...ids].every(([theirs, ours]) => theirs === ours)) return value;
  return JSON.parse(
    JSON.stringify(value, (key, part) => (key === 'repo_id' ? (ids.get(part) ?? part) : part)),
  );
}

/** If it is interrupted, the same import completes it. */
export async function restore(
  workspace: Workspace,
  bundle: Bundle,
  { records, repoIds, imported }: Restoration,
): Promise<void> {
  const stored = new Set<string>();
  for (const set of records.set.values()) {
    if (set.refill) {
      set.refill.reserve = putBlob(
        workspace,
        JSON.stringify(withRepoIds(reserveIn(set, bundle.blob), repoIds)),
      );
      stored.add(set.refill.reserve);
    }
    if (!set.tables?.frozen_values) continue;
    const values = await readUserParquet(bundle.blob(set.tables.frozen_values));
    const frozen_values = values.map((row) => ({ ...row, set_name: set.name }));
    set.tables = await putTables(workspace, { frozen_values: FROZEN_VALUES }, { frozen_values });
    stored.add(set.tables.frozen_values as string);
  }
  for (const [at, { record, rows }] of imported.entries()) {
    const tables = await putTables(
      workspace,
      { imported_results: filledColumns(rows) },
      { imported_results: rows },
    );
    records.result_import.set(String(at), { ...record, attempts: rows.length, tables });
    stored.add(tables.imported_results as string);
  }
  for (const kind of BUNDLED_KINDS)
    for (const body of records[kind].values())
      for (const hash of blobsIn(kind, body, bundle.blob))
        if (!stored.has(hash)) stored.add(putBlob(workspace, bundle.blob(hash)));
  // With this lock, no query sees a part of the bundle.
  await withLock(workspace, 'sync', async () => {
    for (const kind of BUNDLED_KINDS) {
      for (const [id, given] of records[kind]) {
        const body = withRepoIds(given, repoIds);
        // A repository is here a second time only if --env has changed its variables.
        (kind === 'repo' ? replaceRecord : publish)(workspace, kind, bundledId(kind, id, body), body);
        // A timer keeps the locks alive, and a large bundle would block it for too long.
        await setImmediate();
      }
    }
  });
}
