// A set's problems for one method, K and relation. The latest `corrupt` decides them.
import { InputError } from '../../core/errors.js';
import { canonicalJson, contentId } from '../../core/ids.js';
import type { RecordBody, Stored } from '../../core/records.js';
import { counted } from '../../core/wording.js';
import { readRows } from '../../db/read.js';
import { withLock } from '../../store/lock.js';
import { listRecords, publish } from '../../store/records.js';
import type { Workspace } from '../../store/workspace.js';

export type Dataset = Omit<RecordBody<'dataset'>, 'revision'>;
export type Header = Omit<Dataset, 'entries'>;

const keyOf = ({ set_name, method, n_corruptions, relation }: Header): string =>
  JSON.stringify([set_name, method, n_corruptions, relation]);

export function currentDataset(workspace: Workspace, header: Header): Stored<'dataset'> | undefined {
  const datasets = listRecords(workspace, 'dataset').filter((dataset) => keyOf(dataset) === keyOf(header));
  return datasets.sort((a, b) => a.revision - b.revision).at(-1);
}

export const isSameRecipe = (one: Header, other: Header): boolean =>
  one.min_failing === other.min_failing && canonicalJson(one.settings) === canonicalJson(other.settings);

/** It cannot take away a problem that a run, ours or imported, or another set uses. */
async function checkNothingRests(workspace: Workspace, previous: Dataset, next: Dataset): Promise<void> {
  const kept = new Set(next.entries.map((entry) => entry.problem_id));
  const dropped = new Set(
    previous.entries.map((entry) => entry.problem_id).filter((id) => id !== null && !kept.has(id)),
  );
  if (dropped.size === 0) return;
  const imported = await readRows<{ name: string; problem_id: string }>(
    workspace,
    'SELECT min(run) AS name, problem_id FROM stored.imported_results WHERE set_name = $set GROUP BY problem_id',
    { set: next.set_name },
  );
  const run =
    imported.find(({ problem_id }) => dropped.has(problem_id)) ??
    listRecords(workspace, 'run').find(
      ({ set_name, plan }) =>
        set_name === next.set_name && plan.some(({ problem_id }) => dropped.has(problem_id)),
    );
  const heir = listRecords(workspace, 'set').find(({ members }) =>
    members.some(({ problem_id }) => dropped.has(problem_id)),
  );
  if (!run && !heir) return;
  throw new InputError(
    `This would drop ${counted(dropped.size, 'problem')} from "${next.set_name}", on which the ${run ? `run "${run.name}"` : `set "${heir?.name}"`} rests. ` +
      'Make the set again under another name: the work that was just done is stored, and will be reused.',
  );
}

export function publishDataset(workspace: Workspace, dataset: Dataset): Promise<void> {
  return withLock(workspace, 'names', async () => {
    const previous = currentDataset(workspace, dataset);
    if (previous) {
      if (
        isSameRecipe(previous, dataset) &&
        canonicalJson(previous.entries) === canonicalJson(dataset.entries)
      )
        return;
      await checkNothingRests(workspace, previous, dataset);
    }
    const record = { ...dataset, revision: (previous?.revision ?? 0) + 1 };
    publish(workspace, 'dataset', contentId('dataset', record), record);
  });
}
