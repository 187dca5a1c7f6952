import { existsSync, readFileSync, statSync } from 'node:fs';
import { BreakpointError } from '../core/errors.js';
import { hashBytes } from '../core/hash.js';
import { writeAtomically } from './atomic.js';
import type { Workspace } from './workspace.js';

/** A blob is stored before the record that names it, so one this young is never taken for unused. */
export const BLOB_GRACE_MS = 3_600_000;

export function blobPath(workspace: Workspace, hash: string): string {
  return workspace.path('blobs', hash.slice(0, 2), hash);
}

/**
 * Stores content under its hash. Storing it again replaces a copy that is old or was cut short. Only what can be
 * made again may go without `flush`.
 */
export function putBlob(workspace: Workspace, content: Uint8Array | string, { flush = true } = {}): string {
  workspace.create();
  const hash = hashBytes(content);
  const path = blobPath(workspace, hash);
  const stored = statSync(path, { throwIfNoEntry: false });
  // `clean` spares what is new, so an old blob that a new record may name must look new too.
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
