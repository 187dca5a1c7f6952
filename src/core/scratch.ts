import { randomUUID } from 'node:crypto';
import { chmodSync, mkdtempSync, readdirSync, realpathSync } from 'node:fs';
import { readdir, rm } from 'node:fs/promises';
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
  // A test of file permissions can leave a folder that cannot be entered.
  await rm(folder, options).catch(() => {
    makeWritable(folder);
    return rm(folder, options);
  });
}

const PREFIX = 'breakpoint-';

/**
 * Removes the temporary folders of processes that were killed.
 * Errors are ignored, because a folder may belong to another user.
 */
async function sweep(parent: string): Promise<void> {
  const left = (await readdir(parent).catch(() => [])).filter(
    (name) => name.startsWith(PREFIX) && hasEnded(name.slice(PREFIX.length)),
  );
  await Promise.allSettled(left.map((name) => remove(join(parent, name))));
}

const swept = new Map<string, Promise<void>>();

function sweepOnce(parent: string): Promise<void> | undefined {
  if (!swept.has(parent)) swept.set(parent, sweep(parent));
  return swept.get(parent);
}

/** A new path in `parent`, for a folder that its user makes and removes. A later process removes it after a crash. */
export async function scratchPath(parent: string): Promise<string> {
  await sweepOnce(parent);
  return join(parent, `${PREFIX}${OWN_MARK}-${randomUUID()}`);
}

/**
 * Runs `work` with a temporary folder, and then removes the folder. The folder is outside the workspace, because a
 * workspace is often inside a git checkout. pytest and build tools search parent folders, and would find that
 * checkout's configuration.
 */
export async function withScratchFolder<T>(work: (folder: string) => Promise<T>): Promise<T> {
  await sweepOnce(tmpdir());
  const folder = realpathSync(mkdtempSync(join(tmpdir(), `${PREFIX}${OWN_MARK}-`)));
  try {
    return await work(folder);
  } finally {
    await remove(folder);
  }
}
