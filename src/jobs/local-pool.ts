import { setTimeout as sleep } from 'node:timers/promises';
import PQueue from 'p-queue';
import { InfrastructureError } from '../core/errors.js';
import type { Compute } from '../grading/test-run.js';
import { runJob } from './run-job.js';
import type { JobContext, JobKind, JobSpec, ResultOf } from './spec.js';

export interface Executor {
  run<Spec extends JobSpec>(spec: Spec, advance?: (steps: number) => void): Promise<ResultOf<Spec>>;
}

const TRIES = 3;
/** Jobs that others wait for go first, so that no core idles at the end. */
const PRIORITY: Partial<Record<JobKind, number>> = { baseline: 3, trace: 2, screen: 1 };

/** These mostly wait for a model, so they hold a core only inside `compute`. The caller bounds their number. */
const WAITING: JobKind[] = ['attempt', 'grade'];

/** Lends an executor that runs jobs in this process. When `work` ends, by failure too, no job is left running. */
export async function withLocalPool<T>(
  context: Omit<JobContext, 'advance'>,
  concurrency: number,
  work: (executor: Executor) => Promise<T>,
): Promise<T> {
  const queue = new PQueue({ concurrency });
  const waiting = new PQueue();
  const compute: Compute = (work) => queue.add(work);
  const closing = new AbortController();
  const run: Executor['run'] = (spec, advance = () => {}) => {
    const isWaiting = WAITING.includes(spec.kind);
    const task = async (): Promise<ResultOf<typeof spec>> => {
      const signal = AbortSignal.any([context.signal, closing.signal]);
      for (let tried = 1; ; tried++) {
        signal.throwIfAborted();
        try {
          return await runJob(spec, { ...context, signal, advance, ...(isWaiting && { compute }) });
        } catch (error) {
          if (!(error instanceof InfrastructureError) || tried === TRIES) throw error;
          await sleep(1000 * tried, undefined, { signal });
        }
      }
    };
    return (isWaiting ? waiting : queue).add(task, { priority: PRIORITY[spec.kind] ?? 0 });
  };
  try {
    return await work({ run });
  } finally {
    closing.abort();
    await waiting.onIdle();
    await queue.onIdle();
  }
}
