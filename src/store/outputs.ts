// Files that a command writes for the user. A command may overwrite the file that --out names. It may also overwrite a
// file that it wrote earlier, if nobody has changed that file. It never overwrites its own input.
import { existsSync, mkdirSync, readFileSync, realpathSync, renameSync, statSync } from 'node:fs';
import { basename, dirname, join, parse, relative, resolve } from 'node:path';
import { InputError, messageOf } from '../core/errors.js';
import { hashBytes } from '../core/hash.js';
import { writeAtomically } from './atomic.js';
import { isPartOfStore, WORKSPACE_MARKER, type Workspace } from './workspace.js';

/** The name of a file in each exported folder, which holds a hash of the folder's files. */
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
 * Checks an output path that the user gave, creates its folder, and returns the absolute path.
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
 * Writes a file whose name the user did not choose, such as report.html. If someone has changed the existing file, that
 * file is kept, and the new file is named report-2.html. Returns the path that was written, and notes for the user.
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
  const notes =
    number > 1 ? [`${wanted} has been changed, so it was not overwritten. The new file is ${path}.`] : [];
  // Earlier releases stored no hash of the files that they wrote. Such a file is probably an unchanged old report.
  // We rename it, so that nobody mistakes it for the current report.
  if (number > 1 && !existsSync(stampOf(wanted)) && !keyOf(wanted).startsWith('..')) {
    renameSync(wanted, path);
    notes[0] = `${wanted} may have been changed, so its earlier content is kept as ${path}.`;
    path = wanted;
  }
  writeAtomically(path, content);
  writeAtomically(stampOf(path), hashBytes(content));
  return { path, notes };
}

/** Turns a name from the user into a safe folder name. Different names give different folder names. */
export function folderName(name: string): string {
  const plain = name.replace(/[^\w.@-]+|^[.-]/g, '_').slice(0, 80);
  return plain === name ? name : `${plain}-${hashBytes(name).slice(0, 6)}`;
}

/**
 * The folder for exported repositories: its name next to a file of problems, and its name inside an exported folder.
 */
export const reposFolders = (stem: string): [beside: string, inside: string] => [`${stem}.repos`, 'repos'];
