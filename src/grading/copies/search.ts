// Looks for copies of a repository's functions: in its own files, and in folders of this machine.
import { type Dirent, existsSync, lstatSync, readdirSync, readFileSync } from 'node:fs';
import { setImmediate as letOthersRun } from 'node:timers/promises';
import { gunzipSync } from 'node:zlib';
import { unzipSync } from 'fflate';
import type { Repo } from '../../core/records.js';
import type { Tree } from '../../repos/tree.js';
import type { Fingerprints } from './fingerprints.js';

/** A file, and the keys of the functions that it holds a copy of. */
export type Copy = [path: string, functions: string[]];

export const ARCHIVE = /\.(whl|egg|pyz|pex|zip|tar|tgz|gz)$/;
const SOURCE = /\.py[\w.~-]*$/;
const NOT_TEXT = /\.(py[co]|so(\.\d+)*|dylib|a|o)$/;
const LARGEST = 100 * 2 ** 20;
const FILES_BETWEEN_PAUSES = 100;

/** The texts in a file: its own, or those of its members. An archive that does not open gives an agent nothing either. */
function textsIn(name: string, content: Buffer, depth = 2): Buffer[] {
  try {
    if (depth > 0 && content.subarray(0, 2).toString('hex') === '1f8b')
      return textsIn(name.replace(/\.gz$/, ''), gunzipSync(content, { maxOutputLength: LARGEST }), depth - 1);
    if (depth > 0 && ARCHIVE.test(name) && !/\.tar$|gz$/.test(name)) {
      let size = 0;
      const members = unzipSync(content, {
        filter(file) {
          const isWanted = SOURCE.test(file.name) || ARCHIVE.test(file.name);
          size += isWanted ? file.originalSize : 0;
          return isWanted && size < LARGEST;
        },
      });
      return Object.entries(members).flatMap(([member, bytes]) =>
        textsIn(member, Buffer.from(bytes), depth - 1),
      );
    }
  } catch {
    return [];
  }
  // Documentation and coverage reports show source with markup around each word.
  return /\.html?$/.test(name)
    ? [Buffer.from(content.toString().replace(/<[^>]*>|&#?\w+;/g, ''))]
    : [content];
}

async function search(
  fingerprints: Fingerprints,
  paths: string[],
  read: (path: string) => Buffer,
): Promise<Copy[]> {
  const copies: Copy[] = [];
  for (const [at, path] of paths.entries()) {
    if (at % FILES_BETWEEN_PAUSES === 0) await letOthersRun();
    const found = textsIn(path, read(path)).flatMap((text) => fingerprints.findIn(text));
    if (found.length > 0) copies.push([path, [...new Set(found)]]);
  }
  return copies;
}

/** A function's twin in the source is part of the problem, so the source is not searched. */
export function searchTree(fingerprints: Fingerprints, repo: Repo, tree: Tree): Promise<Copy[]> {
  const sources = new Set(repo.source_files);
  const others = tree.files().filter((path) => !sources.has(path) && !NOT_TEXT.test(path));
  return search(fingerprints, others, (path) => tree.read(path));
}

function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    // What we cannot read, an agent cannot read either.
    return [];
  }
}

/** The files under these folders that could hold code. A system has too many to read all but its Python files. */
export function listFiles(folders: string[], hidden: string[], wanted: 'python' | 'all'): string[] {
  const [files, skipped] = [[] as string[], new Set(hidden)];
  const visit = (folder: string): void => {
    for (const entry of entriesOf(folder)) {
      const [{ name }, path] = [entry, `${folder}/${entry.name}`];
      if (entry.isDirectory() && !skipped.has(path)) visit(path);
      const isWanted =
        wanted === 'all' || SOURCE.test(name) || (ARCHIVE.test(name) && !/(?<!\.py|\.tar)\.gz$/.test(name));
      if (entry.isFile() && isWanted && !NOT_TEXT.test(name)) files.push(path);
    }
  };
  for (const place of folders.filter((path) => existsSync(path))) {
    if (lstatSync(place).isDirectory()) visit(place);
    else if (lstatSync(place).isFile()) files.push(place);
  }
  return [...new Set(files)];
}

export function searchFiles(fingerprints: Fingerprints, paths: string[]): Promise<Copy[]> {
  return search(fingerprints, paths, (path) => {
    try {
      return lstatSync(path).size < LARGEST ? readFileSync(path) : Buffer.alloc(0);
    } catch {
      return Buffer.alloc(0);
    }
  });
}
