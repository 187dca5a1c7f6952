// What every stage shares: its options, and keeping the index current while it works.
import { availableParallelism } from 'node:os';
import { checkWhole } from '../core/checks.js';
import { causeOf, InputError, messageOf } from '../core/errors.js';
import type { OnEvent } from '../core/progress.js';
import { syncIndex } from '../db/sync.js';
import { Workspace } from '../store/workspace.js';

export interface StageOptions {
  /** The workspace's folder. Default: `BREAKPOINT_WORKSPACE`, else `./.breakpoint`. */
  workspace?: string | undefined;
  /** Jobs at once. Default: the number of cores. */
  jobs?: number | undefined;
  /** Stops the stage. Work that was already finished stays stored. */
  signal?: AbortSignal | undefined;
  /** Progress and notices. */
  onEvent?: OnEvent | undefined;
}

export interface Stage {
  workspace: Workspace;
  jobs: number;
  signal: AbortSignal;
  onEvent: OnEvent;
}

/** One repository's failure, which did not stop the others. */
export interface RepoFailure {
  repo: string;
  message: string;
  /** True if the repository or its settings caused the failure, and false if this machine or the network did. */
  is_bad_input: boolean;
}

const SYNC_EVERY_MS = 30_000;

export function openStage(options: StageOptions): Stage {
  return {
    workspace: new Workspace(options.workspace),
    jobs: checkWhole(options.jobs, '--jobs') ?? availableParallelism(),
    signal: options.signal ?? new AbortController().signal,
    onEvent: options.onEvent ?? (() => {}),
  };
}

export function notify(stage: Stage, message: string): void {
  stage.onEvent({ type: 'notice', message });
}

/** Runs a stage. The index is updated regularly and at the end, for users who read the database directly. */
export async function runStage<T>(options: StageOptions, work: (stage: Stage) => Promise<T>): Promise<T> {
  const stage = openStage(options);
  let syncing: Promise<void> | undefined;
  const timer = setInterval(() => {
    syncing ??= syncIndex(stage.workspace)
      .catch((error: unknown) =>
        notify(stage, `The database could not be updated with the latest results: ${messageOf(error)}`),
      )
      .finally(() => {
        syncing = undefined;
      });
  }, SYNC_EVERY_MS);
  try {
    const result = await work(stage);
    await syncIndex(stage.workspace);
    return result;
  } finally {
    clearInterval(timer);
    await syncing;
  }
}

/**
 * Runs a stage's work for one repository. If it fails, the error is added to `failures` and the result is undefined.
 */
export async function forRepo<T>(
  stage: Stage,
  failures: RepoFailure[],
  repo: string,
  work: () => Promise<T>,
): Promise<T | undefined> {
  try {
    return await work();
  } catch (error) {
    stage.signal.throwIfAborted();
    failures.push({ repo, message: causeOf(error), is_bad_input: error instanceof InputError });
    return undefined;
  }
}
