import { existsSync, readFileSync, statSync } from 'node:fs';
import { BreakpointError } from '../core/errors.js';
import { hashBytes } from '../core/ids.js';
import { writeAtomically } from './atomic.js';
import type { Workspace } from './workspace.js';

export function blobPath(workspace: Workspace, hash: string): string {
  return workspace.path('blobs', hash.slice(0, 2), hash);
}

/** Stores content under its hash. Storing it again replaces a copy that was cut short. */
export function putBlob(workspace: Workspace, content: Uint8Array | string): string {
  workspace.create();
  const hash = hashBytes(content);
  const path = blobPath(workspace, hash);
  const stored = statSync(path, { throwIfNoEntry: false });
  if (stored?.size !== Buffer.byteLength(content)) writeAtomically(path, content);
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
