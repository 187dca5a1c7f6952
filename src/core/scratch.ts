import { chmodSync, existsSync, mkdtempSync, readdirSync, readlinkSync, realpathSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { hostname, tmpdir } from 'node:os';
import { join } from 'node:path';
import { codeOf } from './errors.js';
import { hashBytes } from './ids.js';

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

/** Machines and containers can share a temporary folder, and a process id means something in only one. */
function ownPrefix(): string {
  const namespace = existsSync('/proc/self/ns/pid') ? readlinkSync('/proc/self/ns/pid') : '';
  return `breakpoint-${hashBytes(hostname() + namespace).slice(0, 4)}-`;
}

function isGone(pid: number): boolean {
  try {
    return !process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === 'ESRCH';
  }
}

/** Removes the folders of processes that were killed. Another user's are not ours to remove. */
async function sweep(prefix: string): Promise<string> {
  const left = readdirSync(tmpdir()).filter(
    (name) => name.startsWith(prefix) && isGone(Number.parseInt(name.slice(prefix.length), 10)),
  );
  await Promise.allSettled(left.map((name) => remove(join(tmpdir(), name))));
  return prefix;
}

let swept: Promise<string> | undefined;

/**
 * Lends a temporary folder. It lies outside the workspace, which is often inside a checkout whose
 * configuration pytest and build tools would find by looking upward.
 */
export async function withScratchFolder<T>(work: (folder: string) => Promise<T>): Promise<T> {
  swept ??= sweep(ownPrefix());
  const folder = realpathSync(mkdtempSync(join(tmpdir(), `${await swept}${process.pid}-`)));
  try {
    return await work(folder);
  } finally {
    await remove(folder);
  }
}
