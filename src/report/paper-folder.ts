// Writes a paper's folder. A file that the user has changed is never lost, and an outdated file does not stay behind.
import { existsSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../core/errors.js';
import { hashBytes } from '../core/hash.js';
import { someNames } from '../core/wording.js';
import { writeAtomically } from '../store/atomic.js';
import { prepareOutput } from '../store/outputs.js';
import type { Product } from './paper-files.js';

/** Each line has the hash and the path of a file that the last run wrote. */
const MARKER = '.breakpoint-paper';

function checkedPath(folder: string, path: string, inputs: (string | undefined)[] = []): string {
  try {
    return prepareOutput(join(folder, path), inputs);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    throw new InputError(error.message.replace(/Give --out .*/, 'Give --paper another folder.'));
  }
}

/** Creates the folder, and makes sure that files may be written into it. */
export function prepareFolder(folder: string): void {
  if (folder.trim() === '') throw new InputError('--paper needs the name of a folder.');
  checkedPath(folder, MARKER);
}

function writtenEarlier(folder: string): Map<string, string> {
  const text = existsSync(join(folder, MARKER)) ? readFileSync(join(folder, MARKER), 'utf8') : '';
  const lines = text.matchAll(/^(\w+) ((?:\w[\w.@-]*\/)?\w[\w.-]*)$/gm);
  return new Map([...lines].map(([, hash = '', path = '']) => [path, hash]));
}

/** Returns notes for the user. `inputs` are the files that the command has read. */
export function writeFolder(
  folder: string,
  files: Product['files'],
  inputs: (string | undefined)[],
): string[] {
  // Some file systems do not tell capital letters from small ones.
  const names = files.map(({ path }) => path.toLowerCase());
  const twice = names.find((name, at) => names.indexOf(name) < at);
  if (twice !== undefined)
    throw new InputError(
      `Two figures or tables would both be written to ${twice}. Rename a section of the settings.`,
    );
  for (const { path } of files) checkedPath(folder, path, inputs);
  const earlier = writtenEarlier(folder);
  const hashNow = (path: string): string | undefined =>
    existsSync(join(folder, path)) ? hashBytes(readFileSync(join(folder, path))) : undefined;
  const notes: string[] = [];
  for (const { path, content } of files) {
    if (![undefined, earlier.get(path), hashBytes(content)].includes(hashNow(path))) {
      let number = 1;
      while (existsSync(join(folder, `${path}.old-${number}`))) number++;
      renameSync(join(folder, path), join(folder, `${path}.old-${number}`));
      notes.push(`${path} had been changed, so its earlier content is kept as ${path}.old-${number}.`);
    }
    writeAtomically(join(folder, path), content);
  }
  const outdated = [...earlier.keys()].filter(
    (path) => hashNow(path) && !files.some((file) => file.path === path),
  );
  const [removed, kept] = [true, false].map((isOurs) =>
    outdated.filter((path) => (hashNow(path) === earlier.get(path)) === isOurs),
  ) as [string[], string[]];
  for (const path of removed) rmSync(join(folder, path));
  if (removed.length)
    notes.push(`These files are no longer part of the paper, and were removed: ${someNames(removed)}.`);
  if (kept.length)
    notes.push(
      `These files are no longer made, but were kept, because they had been changed: ${someNames(kept)}.`,
    );
  writeAtomically(
    join(folder, MARKER),
    files.map(({ path, content }) => `${hashBytes(content)} ${path}\n`).join(''),
  );
  return notes;
}
