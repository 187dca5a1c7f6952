// The files that a user's own agent is made of. Their content is part of each attempt's id.
import { existsSync, lstatSync, readdirSync, readFileSync, readlinkSync, realpathSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join, resolve } from 'node:path';
import { codeOf } from '../core/errors.js';
import { hashBytes, shortHash } from '../core/hash.js';
import { WORKSPACE_MARKER } from '../store/workspace.js';

/** These files change when the agent is run or committed, but they do not affect what the agent does. */
const CACHES = /^(\.git|__pycache__|\.\w+_cache|\.DS_Store)$/;
/** Larger files are identified by size and modification time, because hashing a model's weights would take minutes. */
const MOST_READ_BYTES = 64 * 2 ** 20;
const LOCAL_IMPORT =
  /\b(?:from|import|require)\s*\(?\s*(?:new URL\(\s*)?(["'`])(?:file:\/\/)?((?:\.\.?\/|[/#])[^"'`\n?]*)\1/g;

/** Hashes a file or a whole folder. A workspace inside the folder is left out, because the agent cannot see it. */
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
    // The agent cannot read this path either.
    if (['EACCES', 'ENOENT'].includes(codeOf(error) ?? '')) return null;
    throw error;
  }
}

/** The hash of a module and of each local file that it imports, directly or indirectly. Packages are left out. */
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
        // The match was probably in a comment or a string. If it is a real import, loading the module reports the
        // error.
      }
    }
  }
  return files;
}
