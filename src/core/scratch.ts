import { chmodSync, mkdtempSync, readdirSync, realpathSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { hasEnded, OWN_MARK } from './processes.js';

function makeWritable(folder: string): void {
  chmodSync(folder, 0o700);
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    if (entry.isDirectory()) makeWritable(join(folder, entry.name));
  }
}

async function remove(folder: string): Promise<void> {
  const options = { recursive: true, force: true, maxRetries: 3 };
  // Tests of permissions leave folders that cannot be entered.
  await rm(folder, options).catch(() => {
    makeWritable(folder);
    return rm(folder, options);
  });
}

const PREFIX = 'breakpoint-';

/** Removes the folders of processes that were killed. Another user's are not ours to remove. */
async function sweep(): Promise<void> {
  const left = readdirSync(tmpdir()).filter(
    (name) => name.startsWith(PREFIX) && hasEnded(name.slice(PREFIX.length)),
  );
  await Promise.allSettled(left.map((name) => remove(join(tmpdir(), name))));
}

let swept: Promise<void> | undefined;

/**
 * Lends a temporary folder. It lies outside the workspace, which is often inside a checkout whose
 * configuration pytest and build tools would find by looking upward.
 */
export async function withScratchFolder<T>(work: (folder: string) => Promise<T>): Promise<T> {
  swept ??= sweep();
  await swept;
  const folder = realpathSync(mkdtempSync(join(tmpdir(), `${PREFIX}${OWN_MARK}-`)));
  try {
    return await work(folder);
  } finally {
    await remove(folder);
  }
}
