import { randomUUID } from 'node:crypto';
import { mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';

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
