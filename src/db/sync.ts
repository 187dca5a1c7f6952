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
import { basename } from 'node:path';
import { hashBytes } from '../core/hash.js';
import { draftPath, writeAtomically } from '../store/atomic.js';
import { filedFingerprint, filedPath, fileRecord, listInbox } from '../store/inbox.js';
import type { Workspace } from '../store/workspace.js';
import { withDatabase } from './connection.js';
import { EMPTY_INDEX, STORAGE } from './schema.js';

const stampPath = (workspace: Workspace): string => workspace.path('cache', 'index-stamp');

/**
 * A hash that changes when the schema changes, or when anything other than a sync modifies the index or the records.
 */
function currentStamp(workspace: Workspace): string {
  const file = statSync(workspace.database, { throwIfNoEntry: false });
  const hasLog = existsSync(`${workspace.database}.wal`);
  return hashBytes(
    JSON.stringify([basename(EMPTY_INDEX), file?.size, file?.mtimeMs, hasLog, filedFingerprint(workspace)]),
  );
}

function isIntact(workspace: Workspace): boolean {
  const path = stampPath(workspace);
  return existsSync(path) && readFileSync(path, 'utf8') === currentStamp(workspace);
}

function removeDrafts(workspace: Workspace): void {
  for (const name of readdirSync(workspace.root)) {
    if (name.startsWith(`.${basename(workspace.database)}.`))
      rmSync(workspace.path(name), { force: true, recursive: true });
  }
}

async function update(workspace: Workspace, rebuild: boolean): Promise<void> {
  const inbox = listInbox(workspace);
  if (!rebuild && inbox.length === 0) return;
  const { ingest, listAllFiled } = await import('./ingest.js');
  const fresh = inbox.filter((key) => !existsSync(filedPath(workspace, key)));
  const draft = draftPath(workspace.database);
  try {
    // The installed package may be read-only, and `copyFile` would make the copy read-only too.
    if (rebuild) writeFileSync(draft, readFileSync(EMPTY_INDEX));
    else await copyFile(workspace.database, draft, constants.COPYFILE_FICLONE);
    await withDatabase(draft, STORAGE, async (connection) => {
      await connection.run('BEGIN');
      await ingest(connection, workspace, rebuild ? [...listAllFiled(workspace), ...fresh] : fresh);
      await connection.run('COMMIT; CHECKPOINT');
    });
    // If someone opened the old file for writing, DuckDB would apply their write-ahead log to the new file.
    rmSync(`${workspace.database}.wal`, { force: true });
    renameSync(draft, workspace.database);
  } finally {
    removeDrafts(workspace);
  }
  // If the process is killed after this point, the stamp will not match, so the next sync rebuilds the index.
  for (const key of inbox) fileRecord(workspace, key);
  writeAtomically(stampPath(workspace), currentStamp(workspace));
}

export async function syncIndex(workspace: Workspace, { rebuild = false } = {}): Promise<void> {
  if (!workspace.exists()) return;
  if (!rebuild && listInbox(workspace).length === 0 && isIntact(workspace)) return;
  const { withLock } = await import('../store/lock.js');
  await withLock(workspace, 'sync', () => update(workspace, rebuild || !isIntact(workspace)));
}
