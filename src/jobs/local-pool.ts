import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import PQueue from 'p-queue';
import { InfrastructureError } from '../core/errors.js';
import type { Compute } from '../pytest/suite.js';
import { ATTEMPTS_AT_ONCE, type Executor, isWaiting, PRIORITY } from './executor.js';
import { runJob } from './run-job.js';
import type { JobContext, JobSpec, ResultOf } from './spec.js';

const TRIES = 3;

/** This machine's cores, shared among jobs. */
export class Cores {
  private readonly busy: PQueue;
  private readonly waiting = new PQueue();

  constructor(
    count: number,
    private readonly handle: typeof runJob = runJob,
  ) {
    this.busy = new PQueue({ concurrency: count });
  }

  run<Spec extends JobSpec>(spec: Spec, context: JobContext): Promise<ResultOf<Spec>> {
    const { signal } = context;
    const compute: Compute = (work) => this.busy.add(work);
    const task = async (): Promise<ResultOf<Spec>> => {
      for (let tried = 1; ; tried++) {
        signal.throwIfAborted();
        try {
          return await this.handle(spec, { ...context, ...(isWaiting(spec.kind) && { compute }) });
        } catch (error) {
          if (!(error instanceof InfrastructureError) || tried === TRIES) throw error;
          await sleep(1000 * tried, undefined, { signal });
        }
      }
    };
    return (isWaiting(spec.kind) ? this.waiting : this.busy).add(task, {
      priority: PRIORITY[spec.kind] ?? 0,
    });
  }

  async idle(): Promise<void> {
    await this.waiting.onIdle();
    await this.busy.onIdle();
  }
}

/**
 * Gives `work` an executor that runs jobs in this process. When `work` ends or fails, all remaining jobs are stopped.
 */
export async function withLocalPool<T>(
  context: Omit<JobContext, 'advance'>,
  concurrency: number,
  work: (executor: Executor) => Promise<T>,
): Promise<T> {
  const cores = new Cores(concurrency);
  const closing = new AbortController();
  const signal = AbortSignal.any([context.signal, closing.signal]);
  // 0 also means no limit, but on Node 20 it makes undici's fetch refuse the signal.
  setMaxListeners(Number.POSITIVE_INFINITY, signal);
  try {
    return await work({
      run: (spec, advance = () => {}) => cores.run(spec, { ...context, signal, advance }),
      capacity: () => ({ cores: concurrency, attempts: ATTEMPTS_AT_ONCE }),
    });
  } finally {
    closing.abort();
    await cores.idle();
  }
}
