// Finds the files and functions that a model names. Tools read the snapshot and never the disk, so no path can lead out
// of the repository.
import { posix } from 'node:path';
import { z } from 'zod';
import { InputError } from '../../core/errors.js';
import { decodeSource } from '../../python/encoding.js';
import { type FunctionRef, listFunctions } from '../../python/functions.js';
import { isUnder } from '../../repos/layout.js';
import type { Tree } from '../../repos/tree.js';
import { labelOf } from '../label.js';

export const filePath = z.string().describe("The file, from the repository's root");
export const functionName = z
  .string()
  .describe('As list_file_functions shows it: f, Class.method or outer.inner');

/** The normalised path from the repository's root. The root itself is ''. */
export function plainPath(given: string): string {
  const path = posix.normalize(given.trim().replace(/^\/sandbox\/repo(\/|$)|^\/$/, '')).replace(/\/$/, '');
  if (path.startsWith('/') || path === '..' || path.startsWith('../')) {
    throw new InputError(`${given} is outside the repository. Give a path from its root.`);
  }
  return path === '.' ? '' : path;
}

export function findFile(tree: Tree, given: string): string {
  const path = plainPath(given);
  if (tree.has(path)) return path;
  throw new InputError(`There is no file ${given}. List its folder to see what there is.`);
}

export function filesUnder(tree: Tree, given: string): string[] {
  const place = plainPath(given);
  const files = tree.files().filter((path) => isUnder(path, place));
  if (files.length > 0) return files;
  throw new InputError(`There is nothing at ${given}.`);
}

/** The contents of a folder, with one name on each line. Folder names end in a slash. */
export function namesIn(tree: Tree, given: string): string {
  const folder = plainPath(given);
  const names = filesUnder(tree, given).map((file) =>
    file.slice(folder ? folder.length + 1 : 0).replace(/\/.*/, '/'),
  );
  return [...new Set(names)].join('\n');
}

/** Undefined for a binary file. */
export function textOf(tree: Tree, path: string): string | undefined {
  const bytes = tree.read(path);
  if (bytes.includes(0)) return undefined;
  return path.endsWith('.py') ? decodeSource(bytes) : bytes.toString();
}

export async function outlineOf(tree: Tree, path: string): Promise<string> {
  const functions = await listFunctions(tree.read(path));
  return (
    functions.map((found) => `${labelOf(found)}: lines ${found.startLine}-${found.endLine}`).join('\n') ||
    `${path} has no functions.`
  );
}

/** A name without its class is accepted if it matches only one function in the file. */
export async function findFunction(tree: Tree, path: string, name: string): Promise<FunctionRef> {
  const functions = await listFunctions(tree.read(path));
  const exact = functions.filter(
    (found) => labelOf(found) === name || (found.ordinal === 0 && `${found.qualname}#1` === name),
  );
  const [only, ...others] = exact.length
    ? exact
    : functions.filter((found) => labelOf(found).endsWith(`.${name}`));
  if (only && others.length === 0) return only;
  throw new InputError(
    only
      ? `${name} could be any of: ${[only, ...others].map(labelOf).join(', ')}.`
      : `${path} has no function ${name}. list_file_functions shows those that it has.`,
  );
}
