// Files that a command writes for the user. It may replace the file that --out names, and a file that it wrote
// itself and nobody has changed. It never replaces its own input.
import { existsSync, mkdirSync, readFileSync, realpathSync, renameSync, statSync } from 'node:fs';
import { basename, dirname, join, parse, relative, resolve } from 'node:path';
import { InputError, messageOf } from '../core/errors.js';
import { hashBytes } from '../core/hash.js';
import { writeAtomically } from './atomic.js';
import { isPartOfStore, WORKSPACE_MARKER, type Workspace } from './workspace.js';

/** In an exported folder. It holds a hash of the folder's files. */
export const EXPORT_MARKER = '.breakpoint-export';

function isSameFile(a: string, b: string): boolean {
  const [one, other] = [a, b].map((path) =>
    existsSync(path) ? statSync(path, { bigint: true }) : undefined,
  );
  return one !== undefined && one.dev === other?.dev && one.ino === other.ino;
}

function checkOutsideStore(path: string): void {
  for (
    let part = join(realpathSync(dirname(path)), basename(path));
    part !== dirname(part);
    part = dirname(part)
  ) {
    if (isPartOfStore(basename(part)) && existsSync(join(dirname(part), WORKSPACE_MARKER)))
      throw new Error('the workspace keeps its own data there');
  }
}

/**
 * Checks a path that the user gave for a file to write, makes its folder, and returns it in full.
 * `inputs` are the files that the command reads.
 */
export function prepareOutput(given: string, inputs: (string | undefined)[] = []): string {
  const path = resolve(given);
  try {
    mkdirSync(dirname(path), { recursive: true });
    const present = statSync(path, { throwIfNoEntry: false });
    // Renaming over /dev/stdout or a pipe would replace it.
    if (present && !present.isFile())
      throw new Error(`it is ${present.isDirectory() ? 'a folder' : 'not a regular file'}`);
    if (inputs.some((input) => input !== undefined && isSameFile(input, path)))
      throw new Error('this command reads that file, and it would be lost');
    checkOutsideStore(path);
  } catch (error) {
    throw new InputError(`Cannot write ${given}: ${messageOf(error)}. Give --out the path of another file.`);
  }
  return path;
}

function numbered(path: string, number: number): string {
  const { dir, name, ext } = parse(path);
  return number === 1 ? path : join(dir, `${name}-${number}${ext}`);
}

/**
 * Writes a file whose name the user did not give, such as report.html. If someone has changed the file that is
 * there, it stays, and the new one becomes report-2.html. Returns the path that was written, and what to tell the user.
 */
export function writeUnnamed(
  workspace: Workspace,
  wanted: string,
  content: Uint8Array | string,
): { path: string; notes: string[] } {
  const keyOf = (path: string): string => relative(workspace.root, path);
  const stampOf = (path: string): string => workspace.path('written', hashBytes(keyOf(path)));
  const isFree = (path: string): boolean => {
    if (!existsSync(path)) return true;
    const stamp = existsSync(stampOf(path)) ? readFileSync(stampOf(path), 'utf8') : '';
    return statSync(path).isFile() && [stamp, hashBytes(content)].includes(hashBytes(readFileSync(path)));
  };
  let number = 1;
  while (!isFree(numbered(wanted, number))) number++;
  let path = numbered(wanted, number);
  const notes = number > 1 ? [`${wanted} was changed, so it is left as it is. The new one is ${path}.`] : [];
  // An earlier release left no stamp. Its report is most likely unchanged, and must not pass for the current one.
  if (number > 1 && !existsSync(stampOf(wanted)) && !keyOf(wanted).startsWith('..')) {
    renameSync(wanted, path);
    notes[0] = `${wanted} may have been changed, so its earlier content is kept as ${path}.`;
    path = wanted;
  }
  writeAtomically(path, content);
  writeAtomically(stampOf(path), hashBytes(content));
  return { path, notes };
}

/** A name from a user, as one part of a path. Two names never get the same. */
export function folderName(name: string): string {
  const plain = name.replace(/[^\w.@-]+|^[.-]/g, '_').slice(0, 80);
  return plain === name ? name : `${plain}-${hashBytes(name).slice(0, 6)}`;
}

/** Beside a file of problems, and inside an exported folder. */
export const reposFolders = (stem: string): [beside: string, inside: string] => [`${stem}.repos`, 'repos'];
