// Keeps the index up to date with the records. We update a copy of the index and then rename it over the old file, so
// open readers still see the old version and do not block the update.
import {
  constants,
  existsSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { copyFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { hashBytes } from '../core/hash.js';
import { withScratchFolder } from '../core/scratch.js';
import { draftPath, writeAtomically } from '../store/atomic.js';
import { type Item, itemNamed, nameOf, notedItems } from '../store/damage.js';
import { filedFingerprint, filedPath, fileRecord, listInbox, type RecordKey } from '../store/inbox.js';
import type { Workspace } from '../store/workspace.js';
import { withDatabase } from './connection.js';
import { EMPTY_INDEX, STORAGE } from './schema.js';

const stampPath = (workspace: Workspace): string => workspace.path('cache', 'index-stamp');

/**
 * A hash that changes when the schema changes, when damage is found, or when anything other than a sync modifies the
 * index or the records.
 */
function currentStamp(workspace: Workspace, lost: Item[]): string {
  const file = statSync(workspace.database, { throwIfNoEntry: false });
  const hasLog = existsSync(`${workspace.database}.wal`);
  const state = [basename(EMPTY_INDEX), file?.size, file?.mtimeMs, hasLog, filedFingerprint(workspace)];
  return hashBytes(JSON.stringify([...state, notedItems(workspace), lost.map(nameOf)]));
}

/** The items whose rows the index lacks, or undefined if the index must be built again. */
async function lostInIntactIndex(workspace: Workspace): Promise<Item[] | undefined> {
  const path = stampPath(workspace);
  const [stamp, ...names] = existsSync(path) ? readFileSync(path, 'utf8').split('\n') : [];
  const lost = names.flatMap(itemNamed);
  if (stamp !== currentStamp(workspace, lost)) return undefined;
  if (lost.length === 0) return lost;
  const { healthOf } = await import('../store/health.js');
  return lost.every((item) => healthOf(workspace, item) === 'lost') ? lost : undefined;
}

function removeDrafts(workspace: Workspace): void {
  for (const name of readdirSync(workspace.root)) {
    if (name.startsWith(`.${basename(workspace.database)}.`))
      rmSync(workspace.path(name), { force: true, recursive: true });
  }
}

/** Fills `path` with a new index, or with the current one, and adds the records. Returns the items that are lost. */
async function build(
  workspace: Workspace,
  path: string,
  fresh: RecordKey[],
  rebuild: boolean,
): Promise<Item[]> {
  const { ingest, listAllFiled } = await import('./ingest.js');
  // The installed package may be read-only, and `copyFile` would make the copy read-only too.
  if (rebuild) writeFileSync(path, readFileSync(EMPTY_INDEX));
  else await copyFile(workspace.database, path, constants.COPYFILE_FICLONE);
  const filed = rebuild ? listAllFiled(workspace) : [];
  return withDatabase(path, STORAGE, async (connection) => {
    await connection.run('BEGIN');
    const lost = await ingest(connection, workspace, [...filed, ...fresh]);
    await connection.run('COMMIT; CHECKPOINT');
    return lost;
  });
}

/** `known` is undefined if the index must be built from all the records. */
async function update(workspace: Workspace, known: Item[] | undefined): Promise<void> {
  const inbox = listInbox(workspace);
  if (known && inbox.length === 0) return;
  const fresh = inbox.filter((key) => !existsSync(filedPath(workspace, key)));
  const draft = draftPath(workspace.database);
  const buildAt = (path: string): Promise<Item[]> => build(workspace, path, fresh, !known);
  let lost: Item[];
  try {
    // DuckDB reads a ? as the start of a URL's query, and would look for its log in a folder that does not exist.
    lost = draft.includes('?')
      ? await withScratchFolder(async (folder) => {
          const found = await buildAt(join(folder, 'index'));
          await copyFile(join(folder, 'index'), draft);
          return found;
        })
      : await buildAt(draft);
    // If someone opened the old file for writing, DuckDB would apply their write-ahead log to the new file.
    rmSync(`${workspace.database}.wal`, { force: true });
    renameSync(draft, workspace.database);
  } finally {
    removeDrafts(workspace);
  }
  // If the process is killed after this point, the stamp will not match, so the next sync rebuilds the index.
  for (const key of inbox) fileRecord(workspace, key);
  lost = [...new Map([...(known ?? []), ...lost].map((item) => [nameOf(item), item])).values()];
  writeAtomically(stampPath(workspace), [currentStamp(workspace, lost), ...lost.map(nameOf)].join('\n'));
}

export async function syncIndex(workspace: Workspace, { rebuild = false } = {}): Promise<void> {
  if (!workspace.exists()) return;
  if (!rebuild && listInbox(workspace).length === 0 && (await lostInIntactIndex(workspace))) return;
  const { withLock } = await import('../store/lock.js');
  await withLock(workspace, 'sync', async () =>
    update(workspace, rebuild ? undefined : await lostInIntactIndex(workspace)),
  );
}
