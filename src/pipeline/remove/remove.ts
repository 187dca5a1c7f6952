import { checkChoice } from '../../core/checks.js';
import { pick } from '../../core/collections.js';
import { putTables, readTable } from '../../db/parquet.js';
import { IMPORTED_COLUMNS } from '../../schema/result-import.js';
import { readBlob } from '../../store/blobs.js';
import { unlessLost } from '../../store/damage.js';
import { whileAlone, withLock } from '../../store/lock.js';
import { deleteRecord, listRecords, replaceRecord } from '../../store/records.js';
import { forgetStudyId } from '../../store/study-id.js';
import type { Workspace } from '../../store/workspace.js';
import { runStage, type StageOptions } from '../stage.js';
import { planRemoval, type Removable, type Removal, type RemovalPlan } from './removal-plan.js';

export interface RemoveOptions extends StageOptions {
  what: Removable;
  name: string;
  /** Unless this is true, nothing is removed, and the result lists what would be removed. */
  yes?: boolean | undefined;
}

export interface RemoveResult extends RemovalPlan {
  removed: boolean;
}

/** One imported file can hold many runs, so its record is rewritten with only the remaining runs. */
async function removeImported(workspace: Workspace, { isImported }: Removal): Promise<void> {
  for (const { id, ...record } of listRecords(workspace, 'result_import')) {
    // A table that is lost has no rows to remove.
    if (Object.values(record.tables).some((hash) => !unlessLost(() => readBlob(workspace, hash)))) continue;
    const rows = await readTable<Parameters<Removal['isImported']>[0] & { transcript_blob?: string }>(
      workspace,
      record.tables,
      'imported_results',
    );
    const kept = rows.filter((row) => !isImported(row));
    if (kept.length === rows.length) continue;
    if (kept.length === 0) deleteRecord(workspace, 'result_import', id);
    else {
      const columns = pick(IMPORTED_COLUMNS, ...Object.keys(kept[0] as object));
      const tables = await putTables(workspace, { imported_results: columns }, { imported_results: kept });
      const used = new Set(kept.map(({ transcript_blob }) => transcript_blob));
      const transcripts = record.transcripts?.filter((hash) => used.has(hash));
      replaceRecord(workspace, 'result_import', id, {
        ...record,
        attempts: kept.length,
        tables,
        transcripts,
      });
    }
  }
}

export function remove(options: RemoveOptions): Promise<RemoveResult> {
  return runStage(options, async ({ workspace }) => {
    const what = checkChoice(options.what, 'What to remove', ['repo', 'set', 'run', 'column']);
    if (!options.yes || !workspace.exists())
      return { ...(await planRemoval(workspace, what, options.name)).plan, removed: false };
    return whileAlone(workspace, () =>
      withLock(workspace, 'names', async () => {
        const removal = await planRemoval(workspace, what, options.name);
        await withLock(workspace, 'sync', async () => {
          forgetStudyId(workspace);
          await removeImported(workspace, removal);
          for (const [kind, id] of removal.records) deleteRecord(workspace, kind, id);
        });
        return { ...removal.plan, removed: true };
      }),
    );
  });
}
