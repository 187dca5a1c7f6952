import { existsSync, statSync } from 'node:fs';
import { hashBytes } from '../core/hash.js';
import { writeAtomically } from './atomic.js';
import { readCopy, readIfPresent } from './copies.js';
import { DamageError, noteDamage } from './damage.js';
import type { Workspace } from './workspace.js';

/** A blob is stored before the record that refers to it, so a blob newer than this is never treated as unused. */
export const BLOB_GRACE_MS = 3_600_000;

export function blobPath(workspace: Workspace, hash: string): string {
  return workspace.path('blobs', hash.slice(0, 2), hash);
}

/**
 * Stores content as a blob, which is a file named by the hash of its content. An existing copy is written again if it
 * is old or damaged. Turn `flush` off only for content that can be made again.
 */
export function putBlob(workspace: Workspace, content: Uint8Array | string, { flush = true } = {}): string {
  workspace.create();
  const hash = hashBytes(content);
  const path = blobPath(workspace, hash);
  const stored = statSync(path, { throwIfNoEntry: false });
  // `clean` never deletes recent blobs. A new record may soon refer to this blob, so an old copy gets a new time.
  const isOld = stored !== undefined && Date.now() - stored.mtimeMs > BLOB_GRACE_MS / 2;
  if (isOld || !stored || !soundBlob(workspace, hash)) writeAtomically(path, content, flush);
  return hash;
}

const ifSound = (content: Buffer | undefined, hash: string): Buffer | undefined =>
  content && hashBytes(content) === hash ? content : undefined;

/** The content of the blob's own file, or undefined if that file is damaged or missing. */
export const soundBlob = (workspace: Workspace, hash: string): Buffer | undefined =>
  ifSound(readIfPresent(blobPath(workspace, hash)), hash);

export const copyOfBlob = (workspace: Workspace, hash: string): Buffer | undefined =>
  ifSound(readCopy(workspace, { kind: 'blob', id: hash }), hash);

/** Turn `orCopy` off if the blob's own file is going to be used, for example to fill a work tree. */
export function readBlob(workspace: Workspace, hash: string, { orCopy = true } = {}): Buffer {
  const content = soundBlob(workspace, hash);
  if (content) return content;
  const item = { kind: 'blob', id: hash } as const;
  noteDamage(workspace, item);
  const copy = orCopy && copyOfBlob(workspace, hash);
  if (copy) return copy;
  const path = blobPath(workspace, hash);
  throw new DamageError(item, `${path} is ${existsSync(path) ? 'damaged' : 'missing'}.`);
}

/** A file that is known to hold the blob's content, for a reader that does not check hashes. */
export function checkedBlobPath(workspace: Workspace, hash: string): string {
  if (soundBlob(workspace, hash)) return blobPath(workspace, hash);
  const path = workspace.path('cache', 'from-copies', hash);
  writeAtomically(path, readBlob(workspace, hash));
  return path;
}
