// Looks for copies of a repository's functions: in its own files, and in folders of this machine.
import { execFileSync } from 'node:child_process';
import { type Dirent, existsSync, lstatSync, readdirSync, readFileSync } from 'node:fs';
import { setImmediate as letOthersRun } from 'node:timers/promises';
import { gunzipSync } from 'node:zlib';
import { zipMembers } from '../../core/zip.js';
import { isInTestFolder } from '../../repos/contents/credentials.js';
import type { Tree } from '../../repos/tree.js';
import type { Repo } from '../../schema/subjects.js';
import type { Fingerprints } from './fingerprints.js';

/** A file, and the keys of the functions that have a copy in it. */
export type Copy = [path: string, functions: string[]];

/** pip's cache keeps each download as a `.body` file. */
export const ARCHIVE = /\.(whl|egg|pyz|pex|zip|tar|tgz|body|(py|tar)\.(gz|bz2|xz))$/;
const SOURCE = /\.py[\w.~-]*$/;
const NOT_TEXT = /\.(py[co]|so(\.\d+)*|dylib|a|o)$/;
/** Matches paths that Python cannot import, such as `core copy.py` or `.old/core.py`. */
const BACKUP = /[ ()~]|(^|\/)\.|\.[^/]*\.py$/;
/**
 * We cannot open these files, so we assume that they contain every function. Git bundles and packs hold the whole
 * history.
 */
const UNOPENED = /\.(7z|rar|bundle|tar\.zst)$|\/pack-\w+\.pack$|\/objects\/\w\w\/\w{38,}$/;
const SMALL_ZIP = 2 ** 20;
const LARGEST = 100 * 2 ** 20;
const FILES_BETWEEN_PAUSES = 100;

/** Node cannot decompress bzip2 or xz, so we use Python. */
function throughPython(module: string, input: Buffer): Buffer {
  const script = `import ${module} as m, sys; sys.stdout.buffer.write(m.open(sys.stdin.buffer).read(${LARGEST}))`;
  return execFileSync('python3', ['-I', '-c', script], { input, maxBuffer: LARGEST, stdio: 'pipe' });
}

/** Keyed by the first two bytes of the file, in hex. */
const DECOMPRESSORS: Record<string, (input: Buffer) => Buffer> = {
  '1f8b': (input) => gunzipSync(input, { maxOutputLength: LARGEST }),
  '425a': (input) => throughPython('bz2', input),
  fd37: (input) => throughPython('lzma', input),
};

async function textsInZip(zip: Buffer, depth: number): Promise<Buffer[]> {
  const texts: Buffer[] = [];
  let size = 0;
  for (const [name, member] of await zipMembers(zip)) {
    const isWanted = zip.length < SMALL_ZIP ? !NOT_TEXT.test(name) : SOURCE.test(name) || ARCHIVE.test(name);
    size += isWanted ? member.size : 0;
    // A damaged file in the archive must not stop us from searching the other files.
    if (isWanted && size < LARGEST)
      texts.push(...(await textsIn(name, await member.read().catch(() => Buffer.alloc(0)), depth)));
  }
  return texts;
}

/** The text of a file or, for an archive, the texts of the files inside it. */
async function textsIn(name: string, content: Buffer, depth = 2): Promise<Buffer[]> {
  const start = depth > 0 ? content.subarray(0, 2).toString('hex') : '';
  try {
    const decompress = DECOMPRESSORS[start];
    if (decompress) return await textsIn(name.replace(/\.\w+$/, ''), decompress(content), depth - 1);
    if (start === '504b' || (start && /\.(pyz|pex)$/.test(name))) return await textsInZip(content, depth - 1);
  } catch {
    // The file starts like an archive but cannot be read as one, so we search it as text.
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
    const found = (await textsIn(path, read(path))).flatMap((text) => fingerprints.findIn(text));
    if (found.length > 0) copies.push([path, [...new Set(found)]]);
  }
  return copies;
}

/**
 * Searches the repository. Source files are skipped, because a duplicate function in the source is part of the problem.
 * Backup files among the source are searched.
 */
export async function searchTree(fingerprints: Fingerprints, repo: Repo, tree: Tree): Promise<Copy[]> {
  const sources = new Set(repo.source_files.filter((path) => !BACKUP.test(path)));
  const others = tree.files().filter((path) => !sources.has(path) && !NOT_TEXT.test(path));
  const found = await search(fingerprints, others, (path) => tree.read(path));
  const unopened = others.filter((path) => UNOPENED.test(path) && !isInTestFolder(path));
  return [
    ...found.map(([path, keys]): Copy => [path, keys.filter((key) => !key.startsWith(`${path}:`))]),
    ...unopened.map((path): Copy => [path, fingerprints.keys]),
  ].filter(([, keys]) => keys.length > 0);
}

function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    // What we cannot read, an agent cannot read either.
    return [];
  }
}

/**
 * The files under these folders that could contain code. System folders are large, so `python` selects only their
 * Python files and archives.
 */
export function listFiles(folders: string[], hidden: string[], wanted: 'python' | 'all'): string[] {
  const [files, skipped] = [[] as string[], new Set(hidden)];
  const visit = (folder: string): void => {
    for (const entry of entriesOf(folder)) {
      const [{ name }, path] = [entry, `${folder}/${entry.name}`];
      if (entry.isDirectory() && !skipped.has(path)) visit(path);
      const isWanted = wanted === 'all' || SOURCE.test(name) || ARCHIVE.test(name);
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
      const content = lstatSync(path).size < LARGEST ? readFileSync(path) : Buffer.alloc(0);
      // Much of a system's Python is generated tables and classes, which define no function.
      return path.endsWith('.py') && !content.includes('def ') ? Buffer.alloc(0) : content;
    } catch {
      return Buffer.alloc(0);
    }
  });
}
