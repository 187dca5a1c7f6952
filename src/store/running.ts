// Which runs an eval command is working on now. The records cannot say this, because a killed command stores nothing.
import { randomUUID } from 'node:crypto';
import { shortHash } from '../core/hash.js';
import { heldLocks, withLock } from './lock.js';
import type { Workspace } from './workspace.js';

const RUNNING = 'running-';

/** Stands for a run's name, which may not be a valid file name. */
export const runMark = (run: string): string => shortHash('running', run);

/** Several commands can work on one run at once, so each takes a lock of its own. */
export function whileRunning<T>(workspace: Workspace, runs: string[], work: () => Promise<T>): Promise<T> {
  const [run, ...others] = runs;
  if (run === undefined) return work();
  const name = `${RUNNING}${runMark(run)}-${randomUUID()}`;
  return withLock(workspace, name, () => whileRunning(workspace, others, work));
}

export const runningMarks = (workspace: Workspace): string[] =>
  heldLocks(workspace).flatMap((name) => (name.startsWith(RUNNING) ? (name.split('-')[1] ?? []) : []));
