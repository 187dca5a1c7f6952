// Keeps the index level with the records. Work happens in a copy that is renamed into place, so open
// readers keep their snapshot and block nobody.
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

/** Differs after a schema change, and after anything but a sync touches the database or the records. */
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
    // An installed package may be read-only, and a copy would keep that mode.
    if (rebuild) writeFileSync(draft, readFileSync(EMPTY_INDEX));
    else await copyFile(workspace.database, draft, constants.COPYFILE_FICLONE);
    await withDatabase(draft, STORAGE, async (connection) => {
      await connection.run('BEGIN');
      await ingest(connection, workspace, rebuild ? [...listAllFiled(workspace), ...fresh] : fresh);
      await connection.run('COMMIT; CHECKPOINT');
    });
    // A log left by someone who opened the old file for writing would be replayed into the new one.
    rmSync(`${workspace.database}.wal`, { force: true });
    renameSync(draft, workspace.database);
  } finally {
    removeDrafts(workspace);
  }
  // A kill from here on leaves a stamp that does not match, and so a rebuild.
  for (const key of inbox) fileRecord(workspace, key);
  writeAtomically(stampPath(workspace), currentStamp(workspace));
}

export async function syncIndex(workspace: Workspace, { rebuild = false } = {}): Promise<void> {
  if (!workspace.exists()) return;
  if (!rebuild && listInbox(workspace).length === 0 && isIntact(workspace)) return;
  const { withLock } = await import('../store/lock.js');
  await withLock(workspace, 'sync', () => update(workspace, rebuild || !isIntact(workspace)));
}
