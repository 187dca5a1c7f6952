// The files that a user's own agent is made of. Their content is part of each attempt's id.
import { existsSync, lstatSync, readdirSync, readFileSync, readlinkSync, realpathSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join, resolve } from 'node:path';
import { codeOf } from '../core/errors.js';
import { hashBytes, shortHash } from '../core/hash.js';
import { WORKSPACE_MARKER } from '../store/workspace.js';

/** These change when the agent is run or committed, and say nothing of what it does. */
const CACHES = /^(\.git|__pycache__|\.\w+_cache|\.DS_Store)$/;
/** A model's weights would take minutes to read at each start, so a larger file is known by its size and time. */
const MOST_READ_BYTES = 64 * 2 ** 20;
const LOCAL_IMPORT =
  /\b(?:from|import|require)\s*\(?\s*(?:new URL\(\s*)?(["'`])(?:file:\/\/)?((?:\.\.?\/|[/#])[^"'`\n?]*)\1/g;

/** A file or a whole folder. A workspace inside it is hidden from the agent, so it is left out. */
export function hashOfMount(path: string): string | null {
  try {
    const found = lstatSync(path);
    if (found.isSymbolicLink()) return `link ${readlinkSync(path)}`;
    if (found.isFile())
      return found.size > MOST_READ_BYTES ? `${found.size} ${found.mtimeMs}` : hashBytes(readFileSync(path));
    if (!found.isDirectory() || existsSync(join(path, WORKSPACE_MARKER))) return null;
    const entries = readdirSync(path)
      .filter((name) => !CACHES.test(name))
      .map((name) => [name, hashOfMount(join(path, name))]);
    return shortHash('folder', Object.fromEntries(entries.filter(([, hash]) => hash !== null)));
  } catch (error) {
    // The agent cannot read it either.
    if (['EACCES', 'ENOENT'].includes(codeOf(error) ?? '')) return null;
    throw error;
  }
}

/** The hash of a module, and of each local file that it imports, directly or not. Packages are not among them. */
export function moduleFiles(entry: string): Map<string, string> {
  const files = new Map([[realpathSync(resolve(entry)), '']]);
  for (const file of files.keys()) {
    const bytes = readFileSync(file);
    files.set(file, hashBytes(bytes));
    for (const [, , name = ''] of bytes.toString().matchAll(LOCAL_IMPORT)) {
      try {
        const imported = createRequire(file).resolve(name);
        if (!files.has(imported)) files.set(imported, '');
      } catch {
        // It was in a comment or a string. If it is a real import, loading the module says so.
      }
    }
  }
  return files;
}
