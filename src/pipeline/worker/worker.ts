import { checkWhole } from '../../core/checks.js';
import { checkInstalled } from '../../core/package.js';
import { ATTEMPTS_AT_ONCE } from '../../jobs/executor.js';
import { sandboxChoice } from '../../sandbox/choose.js';
import { whileWorking } from '../../store/lock.js';
import type { SandboxOptions } from '../executors.js';
import { openStage, type StageOptions } from '../stage.js';

export interface WorkerOptions extends StageOptions, SandboxOptions {
  /** A `redis://` or `rediss://` URL. */
  queue: string;
  /**
   * The store's location as seen from this machine. Default: `BREAKPOINT_STORE`, else the coordinator's location for
   * it.
   */
  store?: string | undefined;
  /** Attempts to run at once. Default 8, or `jobs` if that is more. */
  concurrency?: number | undefined;
  /** If this worker does not respond for this many seconds, its jobs go to other workers. Default 60. */
  lease?: number | undefined;
}

export async function worker(options: WorkerOptions): Promise<{ jobs: number }> {
  checkInstalled('--queue', 'bullmq', 'ioredis');
  const { runWorker } = await import('../../jobs/queue/worker.js');
  const stage = openStage(options);
  const settings = {
    ...stage,
    url: options.queue,
    store: options.store ?? (process.env.BREAKPOINT_STORE || undefined),
    sandbox: sandboxChoice(options.sandbox),
    cores: stage.jobs,
    attempts: checkWhole(options.concurrency, '--concurrency') ?? Math.max(ATTEMPTS_AT_ONCE, stage.jobs),
    leaseSeconds: checkWhole(options.lease, '--lease') ?? 60,
  };
  return { jobs: await whileWorking(stage.workspace, () => runWorker(settings), stage.signal) };
}
