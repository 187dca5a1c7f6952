// A dataset is a set's problems for one recipe. Each `corrupt` command replaces the previous dataset of its recipe.
import { InputError } from '../../core/errors.js';
import { canonicalJson } from '../../core/hash.js';
import { counted } from '../../core/wording.js';
import { readRows } from '../../db/read.js';
import { recipeKey } from '../../schema/dataset.js';
import type { RecordBody, Stored } from '../../schema/subjects.js';
import { withLock } from '../../store/lock.js';
import { listRecords } from '../../store/records.js';
import { publishRevision, revisionsOf } from '../../store/revisions.js';
import type { Workspace } from '../../store/workspace.js';

export type Dataset = Omit<RecordBody<'dataset'>, 'revision'>;
export type DatasetHeader = Omit<Dataset, 'entries'>;

export const currentDataset = (workspace: Workspace, header: DatasetHeader): Stored<'dataset'> | undefined =>
  revisionsOf(workspace, 'dataset').find(
    (dataset) => dataset.set_name === header.set_name && recipeKey(dataset) === recipeKey(header),
  );

export const hasSameSettings = (one: DatasetHeader, other: DatasetHeader): boolean =>
  one.min_failing === other.min_failing && canonicalJson(one.settings) === canonicalJson(other.settings);

/** Throws if the new dataset would drop a problem that a run (local or imported) or another set uses. */
async function checkDroppedAreUnused(workspace: Workspace, previous: Dataset, next: Dataset): Promise<void> {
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
  const otherSet = listRecords(workspace, 'set').find(({ members }) =>
    members.some(({ problem_id }) => dropped.has(problem_id)),
  );
  if (!run && !otherSet) return;
  throw new InputError(
    `This would drop ${counted(dropped.size, 'problem')} from "${next.set_name}", but the ${run ? `run "${run.name}"` : `set "${otherSet?.name}"`} depends on that set's current problems. ` +
      'Make the set again under another name. The work that was just done is stored, and will be reused.',
  );
}

export function publishDataset(workspace: Workspace, dataset: Dataset): Promise<void> {
  return withLock(workspace, 'names', async () => {
    const previous = currentDataset(workspace, dataset);
    if (previous) await checkDroppedAreUnused(workspace, previous, dataset);
    publishRevision(workspace, 'dataset', previous, dataset);
  });
}
