import { mkdirSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import lockfile from 'proper-lockfile';
import { codeOf } from '../core/errors.js';
import type { Workspace } from './workspace.js';

/** A holder that has shown no life for this long was killed. */
const STALE_MS = 15_000;

async function acquire(path: string, signal?: AbortSignal): Promise<() => Promise<void>> {
  for (;;) {
    try {
      // Losing a lock (a laptop that slept) can only double some work: records are immutable.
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

/** Runs `work` while no other holder of `name`, in this process or another, runs. */
export async function withLock<T>(
  workspace: Workspace,
  name: string,
  work: () => Promise<T> | T,
  signal?: AbortSignal,
): Promise<T> {
  workspace.create();
  mkdirSync(workspace.path('locks'), { recursive: true });
  const release = await acquire(workspace.path('locks', name), signal);
  try {
    return await work();
  } finally {
    await release().catch((error: unknown) => {
      if (codeOf(error) !== 'ERELEASED') throw error;
    });
  }
}
