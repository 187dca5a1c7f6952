import { randomUUID } from 'node:crypto';
import { mkdirSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { InputError, messageOf } from '../core/errors.js';

/** A name beside `path` for a file that will be renamed over it. The dot hides it from listings of records. */
export function draftPath(path: string): string {
  return join(dirname(path), `.${basename(path)}.${randomUUID()}.draft`);
}

/** Readers see the old file or the whole new one. `flush` makes that hold through a power cut too. */
export function writeAtomically(path: string, content: Uint8Array | string, flush = false): void {
  mkdirSync(dirname(path), { recursive: true });
  const draft = draftPath(path);
  try {
    writeFileSync(draft, content, { flush });
    renameSync(draft, path);
  } catch (error) {
    rmSync(draft, { force: true });
    throw error;
  }
}

/** Checks a path that the user gave for a file to write, makes its folder, and returns it in full. */
export function prepareOutput(given: string): string {
  const path = resolve(given);
  try {
    mkdirSync(dirname(path), { recursive: true });
    const present = statSync(path, { throwIfNoEntry: false });
    // Renaming over /dev/stdout or a pipe would replace it.
    if (present && !present.isFile())
      throw new Error(`it is ${present.isDirectory() ? 'a folder' : 'not a regular file'}`);
  } catch (error) {
    throw new InputError(`Cannot write ${given}: ${messageOf(error)}. Give --out the path of a file.`);
  }
  return path;
}
