// Looking after a workspace, and lending a machine to others.

import type { CleanOptions, CleanResult } from '../pipeline/clean/clean.js';
import type { RemoveOptions, RemoveResult } from '../pipeline/remove/remove.js';
import type { WorkerOptions } from '../pipeline/worker/worker.js';
import { checked } from './options.js';

export type { CleanOptions, CleanResult, RemoveOptions, RemoveResult, WorkerOptions };

/** Says what rests on a repository, set or run, and with `yes` removes it with all of that. */
export async function remove(options: RemoveOptions): Promise<RemoveResult> {
  return (await import('../pipeline/remove/remove.js')).remove(checked('remove', options));
}

/** Deletes the caches, and content that no record names. No result changes. */
export async function clean(options: CleanOptions = {}): Promise<CleanResult> {
  return (await import('../pipeline/clean/clean.js')).clean(checked('clean', options));
}

/** Runs jobs from a queue until `signal` aborts, and returns how many it did. */
export async function worker(options: WorkerOptions): Promise<{ jobs: number }> {
  return (await import('../pipeline/worker/worker.js')).worker(checked('worker', options));
}
