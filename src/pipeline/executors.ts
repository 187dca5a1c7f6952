// Where a stage's jobs run: on this machine, or on a queue's workers.
import { InputError } from '../core/errors.js';
import { checkInstalled } from '../core/package.js';
import type { Executor } from '../jobs/executor.js';
import { withLocalPool } from '../jobs/local-pool.js';
import { chooseSandbox, type SandboxChoice, sandboxChoice } from '../sandbox/choose.js';
import type { Sandbox } from '../sandbox/sandbox.js';
import { whileWorking } from '../store/lock.js';
import type { Stage } from './stage.js';

export interface SandboxOptions {
  /** Default: `BREAKPOINT_SANDBOX`, else `auto`, which is bubblewrap or else Landlock. */
  sandbox?: SandboxChoice | undefined;
}

export interface QueueOptions {
  /** Hand the jobs to workers, through the Redis at this `redis://` or `rediss://` URL. */
  queue?: string | undefined;
  /** With `queue`: `s3://BUCKET/PREFIX`, or a folder that the workers can reach. Default: `BREAKPOINT_STORE`. */
  store?: string | undefined;
}

export interface TestOptions extends SandboxOptions, QueueOptions {
  runsModelCode?: boolean;
  /** The variables that an agent of the user's own reads. */
  env?: string[] | undefined;
}

/** Lends an executor to `work`. */
export type Pool = <T>(work: (executor: Executor) => Promise<T>) => Promise<T>;

function queuePool(stage: Stage, options: TestOptions): Pool | undefined {
  const { queue: url, sandbox, runsModelCode = false, env = [] } = options;
  if (url === undefined && options.store !== undefined)
    throw new InputError('--store is for a queue. Add --queue URL, or leave it out.');
  if (url === undefined) return undefined;
  checkInstalled('--queue', 'bullmq', 'ioredis');
  const store = options.store ?? process.env.BREAKPOINT_STORE;
  if (!store)
    throw new InputError(
      '--queue needs --store, through which workers get snapshots and return records: s3://BUCKET/PREFIX, or a folder that every machine can reach.',
    );
  const settings = {
    url,
    store,
    sandbox: sandboxChoice(sandbox),
    runs_model_code: runsModelCode,
    variables: env,
  };
  return async (work) => {
    const { withQueue } = await import('../jobs/queue/coordinator.js');
    return whileWorking(stage.workspace, () => withQueue(stage, settings, work), stage.signal);
  };
}

const localPool =
  (stage: Stage, sandbox: Sandbox, jobs: number, threads: number): Pool =>
  (work) =>
    whileWorking(
      stage.workspace,
      () => withLocalPool({ ...stage, sandbox, threads }, jobs, work),
      stage.signal,
    );

/** One repository at a time, each on all threads. No code runs, so there is nothing to confine. */
export const analysisPool = (stage: Stage, options: QueueOptions): Pool =>
  queuePool(stage, options) ?? localPool(stage, 'none', 1, stage.jobs);

/** `sandbox` is this machine's. On a queue there is none, since each worker chooses its own. */
export async function testPool(
  stage: Stage,
  options: TestOptions,
): Promise<{ pool: Pool; sandbox?: Sandbox }> {
  const pool = queuePool(stage, options);
  if (pool) return { pool };
  const sandbox = await chooseSandbox(options.sandbox, options.runsModelCode ?? false);
  return { pool: localPool(stage, sandbox, stage.jobs, 1), sandbox };
}

export async function withTestPool<T>(
  stage: Stage,
  options: TestOptions,
  work: (executor: Executor) => Promise<T>,
): Promise<T> {
  return (await testPool(stage, options)).pool(work);
}
