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
  /** The environment variables that the user's own agent reads. */
  env?: string[] | undefined;
}

/** Calls `work` with an executor, which is valid until `work` ends. */
export type Pool = <T>(work: (executor: Executor) => Promise<T>) => Promise<T>;

function queuePool(stage: Stage, options: TestOptions): Pool | undefined {
  const { queue: url, sandbox, runsModelCode = false, env = [] } = options;
  if (url === undefined && options.store !== undefined)
    throw new InputError('--store applies only to a queue. Add --queue URL, or leave out --store.');
  if (url === undefined) return undefined;
  checkInstalled('--queue', 'bullmq', 'ioredis');
  const store = options.store ?? process.env.BREAKPOINT_STORE;
  if (!store)
    throw new InputError(
      '--queue needs --store, where workers read snapshots and write their results. Give s3://BUCKET/PREFIX, or a folder that every machine can reach.',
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

/** Analyses one repository at a time, using all threads. The repository's code is not run, so no sandbox is needed. */
export const analysisPool = (stage: Stage, options: QueueOptions): Pool =>
  queuePool(stage, options) ?? localPool(stage, 'none', 1, stage.jobs);

/** `sandbox` is the sandbox of this machine. It is absent for a queue, because each worker chooses its own sandbox. */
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
