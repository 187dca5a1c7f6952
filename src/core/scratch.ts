import { chmodSync, mkdtempSync, readdirSync, realpathSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

function makeWritable(folder: string): void {
  chmodSync(folder, 0o700);
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    if (entry.isDirectory()) makeWritable(join(folder, entry.name));
  }
}

/**
 * Lends a temporary folder. It lies outside the workspace, which is often inside a checkout whose
 * configuration pytest and build tools would find by looking upward.
 */
export async function withScratchFolder<T>(work: (folder: string) => Promise<T>): Promise<T> {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'breakpoint-')));
  const remove = (): Promise<void> => rm(folder, { recursive: true, force: true, maxRetries: 3 });
  try {
    return await work(folder);
  } finally {
    // Tests of permissions leave folders that cannot be entered.
    await remove().catch(() => {
      makeWritable(folder);
      return remove();
    });
  }
}
