import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, rmSync, statSync, unlinkSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import lockfile from 'proper-lockfile';
import { BreakpointError, codeOf } from '../core/errors.js';
import { hasEnded, OWN_MARK } from '../core/processes.js';
import type { Workspace } from './workspace.js';

/** If a lock has not been refreshed for this long, we assume that its process was killed, on any machine. */
const STALE_MS = 15_000;
const HELD_BY = '.held-by-';
const WORKING = 'working-';

/**
 * Releases at once the locks of processes on this machine that have ended. If several processes try this together, only
 * the process that deletes the `.held-by-` file goes on to remove the lock.
 */
function breakDeadLocks(workspace: Workspace): void {
  for (const file of readdirSync(workspace.path('locks'))) {
    const [name, mark] = file.split(HELD_BY);
    if (mark === undefined || mark === OWN_MARK || !hasEnded(mark)) continue;
    try {
      unlinkSync(workspace.path('locks', file));
      rmSync(workspace.path('locks', `${name}.lock`), { recursive: true, force: true });
    } catch (error) {
      if (codeOf(error) !== 'ENOENT') throw error;
    }
  }
}

async function acquire(
  workspace: Workspace,
  path: string,
  signal?: AbortSignal,
): Promise<() => Promise<void>> {
  for (;;) {
    try {
      breakDeadLocks(workspace);
      // A process can lose its lock, for example when a laptop sleeps.
      // Records never change, so at worst some work is done twice.
      return await lockfile.lock(path, {
        realpath: false,
        stale: STALE_MS,
        update: 2000,
        onCompromised() {},
      });
    } catch (error) {
      if (codeOf(error) !== 'ELOCKED') throw error;
      await sleep(50, undefined, { signal });
    }
  }
}

/** Runs `work` while holding the lock `name`. Other callers wait, in this process and in other processes. */
export async function withLock<T>(
  workspace: Workspace,
  name: string,
  work: () => Promise<T> | T,
  signal?: AbortSignal,
): Promise<T> {
  workspace.create();
  mkdirSync(workspace.path('locks'), { recursive: true });
  const path = workspace.path('locks', name);
  const release = await acquire(workspace, path, signal);
  try {
    writeFileSync(path + HELD_BY + OWN_MARK, '');
    return await work();
  } finally {
    rmSync(path + HELD_BY + OWN_MARK, { force: true });
    await release().catch((error: unknown) => {
      if (codeOf(error) !== 'ERELEASED') throw error;
    });
  }
}

const isFresh = (workspace: Workspace, file: string): boolean =>
  Date.now() - (statSync(workspace.path('locks', file), { throwIfNoEntry: false })?.mtimeMs ?? 0) < STALE_MS;

/** The names of the locks that a living process holds. This changes nothing in the workspace. */
export function heldLocks(workspace: Workspace): string[] {
  if (!existsSync(workspace.path('locks'))) return [];
  return readdirSync(workspace.path('locks')).flatMap((file) => {
    const [name = '', mark] = file.split(HELD_BY);
    return mark !== undefined && !hasEnded(mark) && isFresh(workspace, `${name}.lock`) ? name : [];
  });
}

/** Marks the workspace as in use, so that nothing is deleted while `work` runs. Many commands can do this at once. */
export function whileWorking<T>(
  workspace: Workspace,
  work: () => Promise<T>,
  signal?: AbortSignal,
): Promise<T> {
  const afterDeleting = (): Promise<T> => withLock(workspace, 'deleting', () => {}, signal).then(work);
  return withLock(workspace, WORKING + randomUUID(), afterDeleting, signal);
}

/** Runs `work` only if no other command is working in the workspace. Otherwise it throws. */
export function whileAlone<T>(workspace: Workspace, work: () => Promise<T>): Promise<T> {
  return withLock(workspace, 'deleting', () => {
    if (
      readdirSync(workspace.path('locks')).some(
        (file) => file.startsWith(WORKING) && file.endsWith('.lock') && isFresh(workspace, file),
      )
    )
      throw new BreakpointError(
        `Another command is working in ${workspace.root}. Wait for it to finish or stop it, then try again.`,
      );
    return work();
  });
}
