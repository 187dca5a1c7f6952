// A compressed second copy of each record, and of each blob that a record names. A model's answer costs money and is
// never the same twice, so repeating a command cannot replace it. The copies also show that a record was deleted.
import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { gunzipSync, gzipSync } from 'node:zlib';
import { codeOf } from '../core/errors.js';
import { writeAtomically } from './atomic.js';
import type { Item } from './damage.js';
import type { Workspace } from './workspace.js';

export const copyPath = (workspace: Workspace, { kind, id }: Item): string =>
  kind === 'blob'
    ? workspace.path('copies', 'blobs', id.slice(0, 2), `${id}.gz`)
    : workspace.path('copies', 'records', kind, `${id}.gz`);

export const hasCopy = (workspace: Workspace, item: Item): boolean => existsSync(copyPath(workspace, item));

export const writeCopy = (workspace: Workspace, item: Item, content: Buffer | string): void =>
  writeAtomically(copyPath(workspace, item), gzipSync(content, { level: 1 }));

export const deleteCopy = (workspace: Workspace, item: Item): void =>
  rmSync(copyPath(workspace, item), { force: true });

/** A file's content, or undefined if the file does not exist or the disk cannot read it. */
export function readIfPresent(path: string): Buffer | undefined {
  try {
    return readFileSync(path);
  } catch (error) {
    if (['ENOENT', 'EIO', 'EISDIR'].includes(codeOf(error) ?? '')) return undefined;
    throw error;
  }
}

/** Undefined if there is no copy, or if the copy fails the checksum of its gzip format. */
export function readCopy(workspace: Workspace, item: Item): Buffer | undefined {
  const packed = hasCopy(workspace, item) ? readIfPresent(copyPath(workspace, item)) : undefined;
  try {
    return packed?.length ? gunzipSync(packed) : undefined;
  } catch (error) {
    if (codeOf(error)?.startsWith('Z_')) return undefined;
    throw error;
  }
}

/** The ids of the records of one kind that have a copy. */
export function listCopies(workspace: Workspace, kind: string): string[] {
  const folder = workspace.path('copies', 'records', kind);
  return (existsSync(folder) ? readdirSync(folder) : []).flatMap(
    (name) => /^[0-9a-f]+(?=\.gz$)/.exec(name) ?? [],
  );
}
