import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { putBlob } from '../store/blobs.js';
import type { Workspace } from '../store/workspace.js';
import { git } from './sources/git.js';
import { putSnapshot } from './tree.js';
import { isFile, type Listing, walk } from './walk.js';

/** In a git checkout, what git ignores is left out, and uncommitted work is kept. */
export async function listFolder(folder: string): Promise<Listing> {
  if (!existsSync(join(folder, '.git'))) return walk(folder);
  const answer = await git(
    ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory'],
    folder,
  );
  const ignored = new Set(answer.stdout.split('\0').map((path) => path.replace(/\/$/, '')));
  const listing = walk(folder, (path) => ignored.has(path));
  if (!answer.ok) listing.skipped.push(`git's ignore rules: ${answer.stderr.trim().split('\n')[0]}`);
  return listing;
}

/** Copies the listed files into the workspace, and returns the snapshot's hash. The folder is only read. */
export function storeSnapshot(workspace: Workspace, folder: string, listing: Listing): string {
  const entries = listing.entries.map((entry) => {
    const content = isFile(entry) ? readFileSync(join(folder, entry.path)) : (entry.target ?? '');
    return { ...entry, content: putBlob(workspace, content, { flush: false }) };
  });
  return putSnapshot(workspace, entries);
}
