import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Repo } from '../core/records.js';
import { putBlob } from '../store/blobs.js';
import type { Workspace } from '../store/workspace.js';
import { findCredentials } from './contents/credentials.js';
import { putSnapshot, Tree } from './tree.js';
import { isFile, type Listing } from './walk.js';

/** Copies the listed files into the workspace, and returns the snapshot's hash. The folder is only read. */
export function storeSnapshot(workspace: Workspace, folder: string, listing: Listing): string {
  const entries = listing.entries.map((entry) => {
    const content = isFile(entry) ? readFileSync(join(folder, entry.path)) : (entry.target ?? '');
    return { ...entry, content: putBlob(workspace, content, { flush: false }) };
  });
  return putSnapshot(workspace, entries);
}

/**
 * The files that builds, tests, agents and exports get. A package's archive, or a snapshot that an earlier release
 * stored, can hold credential files. They stay in the store and go no further.
 */
export function treeOf(workspace: Workspace, repo: Repo): Tree {
  const whole = Tree.open(workspace, repo.snapshot);
  const contents = { paths: whole.files(), text: (path: string) => whole.text(path) };
  const sources = new Set(repo.source_files);
  return whole.without(
    ...findCredentials(contents, repo.settings.include ?? []).filter((path) => !sources.has(path)),
  );
}
