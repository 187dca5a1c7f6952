import { existsSync, readFileSync, statSync } from 'node:fs';
import { BreakpointError } from '../core/errors.js';
import { hashBytes } from '../core/hash.js';
import { writeAtomically } from './atomic.js';
import type { Workspace } from './workspace.js';

/** A blob is stored before the record that refers to it, so a blob newer than this is never treated as unused. */
export const BLOB_GRACE_MS = 3_600_000;

export function blobPath(workspace: Workspace, hash: string): string {
  return workspace.path('blobs', hash.slice(0, 2), hash);
}

/**
 * Stores content as a blob, which is a file named by the hash of its content. An existing copy is written again if it
 * is old or incomplete. Turn `flush` off only for content that can be made again.
 */
export function putBlob(workspace: Workspace, content: Uint8Array | string, { flush = true } = {}): string {
  workspace.create();
  const hash = hashBytes(content);
  const path = blobPath(workspace, hash);
  const stored = statSync(path, { throwIfNoEntry: false });
  // `clean` never deletes recent blobs. A new record may soon refer to this blob, so an old copy gets a new time.
  const isOld = stored !== undefined && Date.now() - stored.mtimeMs > BLOB_GRACE_MS / 2;
  if (isOld || stored?.size !== Buffer.byteLength(content)) writeAtomically(path, content, flush);
  return hash;
}

export function readBlob(workspace: Workspace, hash: string): Buffer {
  const path = blobPath(workspace, hash);
  const content = existsSync(path) ? readFileSync(path) : undefined;
  if (content && hashBytes(content) === hash) return content;
  throw new BreakpointError(
    `${path} is ${content ? 'damaged' : 'missing'}. Restore it from a backup, or delete it and add its repository again.`,
  );
}
