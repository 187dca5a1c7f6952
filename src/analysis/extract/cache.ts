// The extraction cache has one file for each repository. Each line holds the result for one source file, keyed by the
// hash of its content. The cache file is replaced by a rename, so a reader never sees a partial file.
import { closeSync, mkdirSync, openSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { codeOf } from '../../core/errors.js';
import { shortHash } from '../../core/hash.js';
import { ANALYSIS_VERSION } from '../../schema/versions.js';
import { draftPath } from '../../store/atomic.js';

export function cachePath(cacheDir: string, repo: string): string {
  return join(cacheDir, `${shortHash('extraction', [ANALYSIS_VERSION, repo])}.tsv`);
}

/** JSON text by content hash. */
export async function readCache(path: string): Promise<Map<string, string>> {
  const entries = new Map<string, string>();
  const bytes = await readFile(path).catch((error: unknown) => {
    if (codeOf(error) === 'ENOENT') return Buffer.alloc(0);
    throw error;
  });
  // Decode line by line, because the file may be longer than the maximum length of a string.
  for (
    let start = 0, end = bytes.indexOf('\n');
    end >= 0;
    start = end + 1, end = bytes.indexOf('\n', start)
  ) {
    const line = bytes.toString('utf8', start, end);
    const tab = line.indexOf('\t');
    entries.set(line.slice(0, tab), line.slice(tab + 1));
  }
  return entries;
}

export function writeCache(path: string, entries: ReadonlyMap<string, string>): void {
  mkdirSync(dirname(path), { recursive: true });
  const draft = draftPath(path);
  const file = openSync(draft, 'w');
  try {
    for (const [hash, json] of entries) writeFileSync(file, `${hash}\t${json}\n`);
    renameSync(draft, path);
  } finally {
    closeSync(file);
    rmSync(draft, { force: true });
  }
}
