import { randomUUID } from 'node:crypto';
import { mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';

/** A path for a temporary file that will be renamed to `path`. The leading dot hides it from listings of records. */
export function draftPath(path: string): string {
  return join(dirname(path), `.${basename(path)}.${randomUUID()}.draft`);
}

/**
 * Writes a file so that readers see either the old content or all of the new content.
 * With `flush`, this is also true after a power failure.
 */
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
