import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Repo } from '../schema/subjects.js';
import { putBlob } from '../store/blobs.js';
import type { Workspace } from '../store/workspace.js';
import { findCredentials } from './contents/credentials.js';
import { matcherOf } from './contents/ignore-rules.js';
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
 * Finds the credential files in a snapshot made by the first release.
 * That release did not look for them, and it applied git's ignore rules only at the root of a checkout.
 */
function credentialsIn(tree: Tree, { origin, commit, source_files }: Repo): string[] {
  const rules =
    origin.startsWith('/') && commit === null ? matcherOf(tree.text('.gitignore').split('\n')) : undefined;
  const found = findCredentials(
    { paths: tree.files(), text: (path) => tree.text(path) },
    { included: [], isShared: () => !rules, isIgnored: (path) => rules?.ignores(path) ?? false },
  );
  return found.filter((path) => !source_files.includes(path));
}

/**
 * The credential files in a snapshot. They stay in the workspace, but builds, tests, agents and exports never get them.
 */
export const withheldFrom = (workspace: Workspace, repo: Repo): string[] =>
  repo.withheld ?? credentialsIn(Tree.open(workspace, repo.snapshot), repo);

/** The files that builds, tests, agents and exports get. */
export const treeOf = (workspace: Workspace, repo: Repo): Tree =>
  Tree.open(workspace, repo.snapshot).without(...withheldFrom(workspace, repo));
