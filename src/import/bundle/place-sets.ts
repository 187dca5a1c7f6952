// Gives a bundle's sets their names in the workspace.
import { canonicalJson } from '../../core/hash.js';
import { someNames } from '../../core/wording.js';
import { readRows } from '../../db/read.js';
import { type DatasetEntry, recipeKey } from '../../schema/dataset.js';
import { setId } from '../../schema/ids.js';
import type { SetRecord } from '../../schema/set.js';
import type { BundleRecords } from '../../store/bundle.js';
import { findRecord } from '../../store/records.js';
import { revisionsOf } from '../../store/revisions.js';
import type { Workspace } from '../../store/workspace.js';
import { faultIn } from '../files/fault.js';
import type { Bundle } from './read-bundle.js';

const identityOf = ({ created_at, members }: SetRecord): string =>
  canonicalJson([created_at, members.map(({ function_id, problem_id }) => [function_id, problem_id])]);

const problemsIn = (entries: DatasetEntry[]): string =>
  entries.flatMap(({ problem_id, rejection }) => (rejection === null ? problem_id : [])).join();

/** Leaves in `records` the sets and datasets to store. */
export async function placeSets(
  workspace: Workspace,
  { folder, manifest }: Bundle,
  records: BundleRecords,
  names: Map<string, string>,
  notes: string[],
): Promise<void> {
  const stored = revisionsOf(workspace, 'dataset');
  const imported = await readRows<{ set_name: string; ids: string[] }>(
    workspace,
    'SELECT set_name, list(DISTINCT problem_id) AS ids FROM stored.imported_results GROUP BY ALL',
  );
  for (const dataset of records.dataset.values()) dataset.set_name = names.get(dataset.set_name) as string;
  for (const [id, set] of records.set) {
    const name = names.get(set.name) as string;
    Object.assign(set, { name, bundle: manifest.content_hash, apart_from: undefined });
    const taken = faultIn(
      folder,
      `the set "${name}" already exists and has different problems. Choose a new name with --set.`,
    );
    const ours = findRecord(workspace, 'set', setId(name));
    const withResults = imported.find(({ set_name }) => set_name === name)?.ids ?? [];
    if (
      ours
        ? identityOf(ours) !== identityOf(set)
        : withResults.some((problem) => !records.candidate.has(problem))
    )
      throw taken;
    if (!ours) continue;
    records.set.delete(id);
    for (const [key, dataset] of records.dataset) {
      if (dataset.set_name !== name) continue;
      const current = stored.find((one) => one.set_name === name && recipeKey(one) === recipeKey(dataset));
      // Only an interrupted import of this same bundle leaves a dataset to add.
      if (
        current
          ? problemsIn(current.entries) !== problemsIn(dataset.entries)
          : ours.bundle !== manifest.content_hash
      )
        throw taken;
      if (current) records.dataset.delete(key);
    }
    if (ours.bundle !== manifest.content_hash)
      notes.push(
        `The workspace already has the set "${name}" with these problems, so that set is left as it is.`,
      );
  }
  const columns = new Set(
    [...records.set.values()].flatMap(({ frozen_columns = [] }) => frozen_columns.map(({ name }) => name)),
  );
  const own =
    columns.size > 0
      ? await readRows<{ name: string }>(workspace, 'SELECT name FROM own_columns ORDER BY name')
      : [];
  const shared = own.map(({ name }) => name).filter((name) => columns.has(name));
  if (shared.length > 0)
    notes.push(
      `The workspace and the bundle both have these columns: ${someNames(shared)}. The imported sets show the bundle's values, so check that they mean the same before you pool the sets.`,
    );
}
