// Decides which files of a folder go into its snapshot, and says what was left out.
import { lstatSync, readFileSync, realpathSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { InputError } from '../../core/errors.js';
import { counted } from '../../core/wording.js';
import { isUnder } from '../layout.js';
import type { Files } from '../test-files.js';
import { filesOf, type Listing, walk } from '../walk.js';
import { findCredentials } from './credentials.js';
import { isFixture } from './fixtures.js';
import { readIgnoreRules } from './ignore-rules.js';
import { type Contents, LARGEST_POINTER } from './missing.js';
import { findNeeded, type Ignored } from './needed.js';

export interface LeftOut {
  /** A folder's path ends in a slash. */
  path: string;
  reason: 'credential' | 'ignored';
}

export interface FolderListing extends Listing {
  leftOut: LeftOut[];
  /** Ignored files that were kept, because the code needs them. */
  needed: string[];
  /** Credential files that remain in `entries`, because the folder is stored whole. */
  withheld: string[];
}

const NAMES_SHOWN = 20;
const LARGEST_TEXT = 8 * 2 ** 20;

/** Checks the paths given to --include, and returns them relative to the repository's root. */
export function checkIncluded(folder: string, given: string[]): string[] {
  const paths = given.filter(Boolean).map((one) => {
    const path = relative(folder, resolve(folder, one.replaceAll('\\', '/')));
    if (path === '' || /^\.\.(\/|$)|(^|\/)\.git(\/|$)/.test(path))
      throw new InputError(
        `--include ${one} must name a file or folder inside the repository, other than .git.`,
      );
    if (!lstatSync(join(folder, path), { throwIfNoEntry: false }))
      throw new InputError(
        `--include ${one}: the repository has no such file or folder. Give its path from the repository's root, or clear the list with --include "".`,
      );
    return path;
  });
  return [...new Set(paths)].sort();
}

/**
 * Set `isWhole` for a package's archive or one of our exports. All files in such a folder were put there on purpose, so
 * the folder is stored unchanged. Its credential files are still withheld when the snapshot is used.
 */
export async function listFolder(
  folder: string,
  included: string[],
  isWhole: boolean,
): Promise<FolderListing> {
  const root = realpathSync(folder);
  const rules = isWhole ? undefined : await readIgnoreRules(root);
  const text = (path: string): string => {
    const found = lstatSync(join(root, path));
    return found.isFile() && found.size < LARGEST_TEXT ? readFileSync(join(root, path), 'latin1') : '';
  };
  const isShared = (path: string): boolean => rules?.isTracked(path) ?? true;
  const needed = new Set<string>();
  // One generated module can import another, so we repeat until we find no more needed files.
  for (;;) {
    const ignored: Ignored[] = [];
    const isIgnored = (path: string, isFolder: boolean): boolean => {
      const isIncluded = included.some((place) => isUnder(path, place) || isUnder(place, path));
      if (isIncluded || needed.has(path) || !rules?.isIgnored(path, isFolder)) return false;
      ignored.push({ path, isFolder, isInNeededFolder: needed.has(dirname(path)) });
      return true;
    };
    const listing = walk(root, {
      isIgnored,
      kept: included,
      isFixture: (path) => isShared(path) && isFixture(root, path),
    });
    const contents: Files = { paths: filesOf(listing), text };
    const more = rules ? findNeeded(ignored, contents, rules.isInCheckout) : [];
    for (const path of more) needed.add(path);
    if (more.length > 0) continue;
    const credentials = new Set(findCredentials(contents, { included, isShared }));
    return {
      entries: listing.entries.filter(({ path }) => isWhole || !credentials.has(path)),
      skipped: listing.skipped,
      needed: [...needed].filter((path) => !needed.has(dirname(path))),
      withheld: isWhole ? [...credentials] : [],
      leftOut: [
        ...[...credentials].map((path): LeftOut => ({ path, reason: 'credential' })),
        ...ignored.map(
          ({ path, isFolder }): LeftOut => ({ path: path + (isFolder ? '/' : ''), reason: 'ignored' }),
        ),
      ],
    };
  }
}

export function contentsOf(folder: string, listing: Listing): Contents {
  return {
    paths: filesOf(listing),
    text: (path) => readFileSync(join(folder, path), 'utf8'),
    emptyFolders: listing.entries.filter(({ type }) => type === 'folder').map(({ path }) => path),
    mayBePointer: (path) => lstatSync(join(folder, path)).size <= LARGEST_POINTER,
  };
}

export function notesOn({ leftOut, needed, skipped }: FolderListing): string[] {
  const list = (paths: string[]): string =>
    paths.slice(0, NAMES_SHOWN).join(', ') +
    (paths.length > NAMES_SHOWN ? `, and ${paths.length - NAMES_SHOWN} more` : '');
  const [credentials = [], ignored = []] = ['credential', 'ignored'].map((wanted) =>
    leftOut.filter(({ reason }) => reason === wanted).map(({ path }) => path),
  );
  return [
    ...skipped.map((reason) => `left out ${reason}`),
    credentials.length &&
      `left out ${counted(credentials.length, 'file')} that may hold credentials: ${list(credentials)}`,
    ignored.length && `left out what git ignores: ${list(ignored)}`,
    leftOut.length && 'to keep a file that was left out, add the repository again with --include PATH',
    needed.length && `kept what git ignores but the code needs: ${list(needed)}`,
  ].filter((note) => typeof note === 'string');
}
