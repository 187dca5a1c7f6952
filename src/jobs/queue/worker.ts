// Takes jobs from the queue until it is stopped. Its keys, environments and work trees stay on its machine.
import { setMaxListeners } from 'node:events';
import { type Job, WaitingError, Worker } from 'bullmq';
import { InfrastructureError, InputError, messageOf } from '../../core/errors.js';
import type { OnEvent } from '../../core/progress.js';
import { PromiseCache } from '../../core/promise-cache.js';
import type { SandboxChoice } from '../../sandbox/choose.js';
import { openSharedStore } from '../../store/shared/open.js';
import type { Workspace } from '../../store/workspace.js';
import { Cores } from '../local-pool.js';
import type { runJob } from '../run-job.js';
import { withClaim } from './claim.js';
import { codeVersion, type JobMessage, jobMessageSchema, QUEUE_KINDS, queueName } from './messages.js';
import { joinProcessList, OWN_NAME, type QueueProcess } from './process-list.js';
import { briefly, connect } from './redis.js';
import { WorkerChecks } from './worker-checks.js';
import { WorkerJob, WorkerWorkspace } from './worker-job.js';

export interface WorkerSettings {
  workspace: Workspace;
  url: string;
  /** The store's address on this machine, if it differs from the coordinator's address for the store. */
  store: string | undefined;
  sandbox: SandboxChoice;
  cores: number;
  attempts: number;
  leaseSeconds: number;
  signal: AbortSignal;
  onEvent: OnEvent;
}

/** Replacements for the code that runs jobs. Only the benchmark of the queue uses them. */
export interface JobHandlers {
  handle?: typeof runJob;
  checks?: Pick<WorkerChecks, 'sandboxFor' | 'before' | 'after'>;
}

/** A job fails after this many workers have stalled on it, so that one bad job cannot crash every worker. */
const MOST_STALLS = 4;
const PROGRESS_MS = 1000;

class JobRunner {
  done = 0;
  private readonly cores: Cores;
  private readonly checks: NonNullable<JobHandlers['checks']>;
  private readonly studies = new PromiseCache<WorkerWorkspace>();

  constructor(
    private readonly settings: WorkerSettings,
    { handle, checks }: JobHandlers,
  ) {
    this.cores = new Cores(settings.cores, handle);
    this.checks = checks ?? new WorkerChecks(settings.sandbox);
  }

  async take(job: Job, token: string | undefined): Promise<void> {
    const { signal, leaseSeconds } = this.settings;
    try {
      const message = jobMessageSchema.parse(job.data);
      const study = await this.studyOf(message);
      const runToEnd = (): Promise<void> =>
        this.runToEnd(new WorkerJob(study, message, job.id as string), message, job);
      const isPaid = message.spec.kind === 'attempt' || message.spec.kind === 'write_bug';
      await (isPaid
        ? withClaim(
            study.transfer.store,
            `claims/${message.study}/${job.id}`,
            leaseSeconds * 1000,
            signal,
            runToEnd,
          )
        : runToEnd());
    } catch (error) {
      if (!signal.aborted && !(error instanceof InfrastructureError && job.attemptsStarted < MOST_STALLS))
        throw new Error(`${messageOf(error)}\nThis error happened on the worker ${OWN_NAME}.`);
      await briefly(job.moveToWait(token));
      throw new WaitingError();
    }
  }

  private studyOf({ study, store: theirs }: JobMessage): Promise<WorkerWorkspace> {
    const { workspace, store: address = theirs } = this.settings;
    return this.studies.run(`${study} ${address}`, async () => {
      const store = await openSharedStore(address);
      if (!(await store.has(`studies/${study}`)))
        throw new InputError(
          `${address} is not the store that the coordinator (the machine that sent the job) uses. Start the worker with --store, and give the location of that store on the worker's machine.`,
        );
      return new WorkerWorkspace(workspace.path('cache', 'studies', study), store);
    });
  }

  private async runToEnd(work: WorkerJob, message: JobMessage, job: Job): Promise<void> {
    const { signal } = this.settings;
    if (!(await work.prepare())) return;
    let [steps, toldAt] = [0, performance.now()];
    const advance = (more: number): void => {
      steps += more;
      if (performance.now() - toldAt < PROGRESS_MS) return;
      toldAt = performance.now();
      job.updateProgress(steps).catch(() => {});
    };
    let value: unknown;
    try {
      const sandbox = message.spec.kind === 'analyze' ? 'none' : await this.checks.sandboxFor(message);
      const context = { workspace: work.workspace, sandbox, threads: 1, holdsLeases: true, signal, advance };
      await this.checks.before(message, context);
      value = await this.cores.run(message.spec, context);
      this.checks.after(message);
    } catch (error) {
      if (!signal.aborted) return work.fail(error);
      await work.pause();
      throw error;
    }
    await work.succeed(value);
    if (steps > 0) await briefly(job.updateProgress(steps));
    this.done++;
  }
}

function refusalBy(coordinators: QueueProcess[]): InputError | undefined {
  const [first] = coordinators;
  if (!first || coordinators.some(({ version }) => version === codeVersion())) return undefined;
  return new InputError(
    `This worker is refused: it has version ${codeVersion()}, and the coordinator ${first.name} has ${first.version}. Install the same release on both.`,
  );
}

/** Runs until `signal` stops it, and returns the number of finished jobs. Unfinished jobs go back on the queue. */
export async function runWorker(given: WorkerSettings, handling: JobHandlers = {}): Promise<number> {
  // A store that is only out of reach may be back by the time of the first job.
  if (given.store !== undefined)
    await openSharedStore(given.store).catch((error: unknown) => {
      if (!(error instanceof InfrastructureError)) throw error;
    });
  const { redis, address } = await connect(given.url, given.onEvent);
  const refused = new AbortController();
  const signal = AbortSignal.any([given.signal, refused.signal]);
  setMaxListeners(Number.POSITIVE_INFINITY, signal);
  const { cores, attempts, leaseSeconds, onEvent } = given;
  const runner = new JobRunner({ ...given, signal }, handling);
  const leave = await joinProcessList(redis, { role: 'worker', cores, attempts }, (coordinators) => {
    const refusal = refusalBy(coordinators);
    if (refusal) refused.abort(refusal);
  });
  const taking = new Set<Promise<void>>();
  const take = (job: Job, token?: string): Promise<void> => {
    const work = runner.take(job, token).finally(() => taking.delete(work));
    taking.add(work);
    return work;
  };
  const workers = (signal.aborted ? [] : QUEUE_KINDS).map((kind) =>
    new Worker(queueName(kind), take, {
      connection: redis,
      concurrency: given[kind],
      lockDuration: leaseSeconds * 1000,
      stalledInterval: leaseSeconds * 500,
      maxStalledCount: MOST_STALLS,
      runRetryDelay: 1000,
    }).on('error', () => {}),
  );
  if (!signal.aborted) {
    onEvent({ type: 'notice', message: `Taking jobs from ${address}, as version ${codeVersion()}.` });
    await new Promise((resolve) => signal.addEventListener('abort', resolve));
  }
  await briefly(Promise.all([leave(), ...workers.map((worker) => worker.pause(true))]));
  await Promise.allSettled(taking);
  await briefly(Promise.all(workers.map((worker) => worker.close())));
  redis.disconnect();
  refused.signal.throwIfAborted();
  return runner.done;
}
