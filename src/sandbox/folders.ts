import { existsSync, lstatSync, mkdirSync, readdirSync, realpathSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { isWithin } from './visible.js';

/**
 * Makes each part of a path under `root` a real folder. A sandboxed program that ran here earlier may have replaced a
 * folder with a link, which would send our own writes and mounts outside the sandbox.
 */
export function makeRealFolder(root: string, path: string): string {
  let folder = root;
  for (const name of path.split('/').filter((part) => part !== '' && part !== '.')) {
    folder = join(folder, name);
    const found = lstatSync(folder, { throwIfNoEntry: false });
    if (found?.isDirectory()) continue;
    if (found) rmSync(folder);
    mkdirSync(folder);
  }
  return folder;
}

/** Removes each link under `folder` that leads nowhere, or to a place outside the `own` folders. */
export function removeOutwardLinks(folder: string, own: string[]): void {
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) removeOutwardLinks(path, own);
    else if (entry.isSymbolicLink() && !(existsSync(path) && isWithin(own)(realpathSync(path)))) rmSync(path);
  }
}
