// Frees disk space by deleting caches, and blobs that no record refers to.
import { existsSync, lstatSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { sum } from '../../core/collections.js';
import { RECORD_KINDS } from '../../schema/subjects.js';
import { draftPath } from '../../store/atomic.js';
import { BLOB_GRACE_MS } from '../../store/blobs.js';
import { deleteCopy } from '../../store/copies.js';
import { unlessLost } from '../../store/damage.js';
import { knownDamage } from '../../store/health.js';
import { whileAlone, withLock } from '../../store/lock.js';
import { eachRecord } from '../../store/records.js';
import { blobsOf } from '../../store/references.js';
import type { Workspace } from '../../store/workspace.js';
import { openStage, type StageOptions } from '../stage.js';

export interface CleanOptions extends StageOptions {
  /** Report the sizes, but delete nothing. */
  dryRun?: boolean | undefined;
}

export interface CleanResult {
  /** Environments, extracted files, and a worker's copies. */
  cache_bytes: number;
  /** Blobs that no record refers to. */
  blob_bytes: number;
}

const filesUnder = (folder: string): string[] =>
  readdirSync(folder, { withFileTypes: true }).flatMap((entry) =>
    entry.isDirectory() ? filesUnder(join(folder, entry.name)) : join(folder, entry.name),
  );

const sizeOf = (files: string[]): number => sum(files.map((file) => lstatSync(file).size));

function unusedBlobs(workspace: Workspace): string[] {
  if (!existsSync(workspace.path('blobs'))) return [];
  const used = new Set<string>();
  for (const kind of RECORD_KINDS)
    for (const record of eachRecord(workspace, kind))
      for (const hash of unlessLost(() => blobsOf(workspace, kind, record)) ?? []) used.add(hash);
  // We cannot know which blobs a lost record needs, and it may come back from a backup.
  if (knownDamage(workspace).some(({ health }) => health === 'lost')) return [];
  return filesUnder(workspace.path('blobs')).filter(
    (file) => !used.has(basename(file)) && Date.now() - lstatSync(file).mtimeMs > BLOB_GRACE_MS,
  );
}

function cacheFolders(workspace: Workspace): string[] {
  const cache = workspace.path('cache');
  const entries = existsSync(cache) ? readdirSync(cache, { withFileTypes: true }) : [];
  return entries.filter((entry) => entry.isDirectory()).map(({ name }) => join(cache, name));
}

export async function clean(options: CleanOptions): Promise<CleanResult> {
  const { workspace } = openStage(options);
  if (!workspace.exists()) return { cache_bytes: 0, blob_bytes: 0 };
  const work = async (): Promise<CleanResult> => {
    // A sync moves record files. Without the lock, we could miss a record and delete its blobs.
    const blobs = await withLock(workspace, 'sync', () => unusedBlobs(workspace));
    const folders = cacheFolders(workspace);
    const result = { cache_bytes: sizeOf(folders.flatMap(filesUnder)), blob_bytes: sizeOf(blobs) };
    if (options.dryRun) return result;
    for (const blob of blobs) {
      deleteCopy(workspace, { kind: 'blob', id: basename(blob) });
      rmSync(blob);
    }
    for (const folder of folders) {
      // Rename the folder first, so that a partly deleted environment is never mistaken for a complete one.
      const renamed = basename(folder).startsWith('.') ? folder : draftPath(folder);
      renameSync(folder, renamed);
      rmSync(renamed, { recursive: true, force: true });
    }
    return result;
  };
  return options.dryRun ? work() : whileAlone(workspace, work);
}
