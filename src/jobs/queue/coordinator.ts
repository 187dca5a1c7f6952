// The coordinator is the executor that sends jobs to workers on other machines, and stores the records that they
// return.
import { randomUUID } from 'node:crypto';
import PQueue from 'p-queue';
import { sum } from '../../core/collections.js';
import { BreakpointError, InputError } from '../../core/errors.js';
import { shortHash } from '../../core/hash.js';
import type { OnEvent } from '../../core/progress.js';
import { PromiseCache } from '../../core/promise-cache.js';
import { counted } from '../../core/wording.js';
import { attemptId } from '../../schema/ids.js';
import type { RecordBody, RecordKind, Stored } from '../../schema/subjects.js';
import { hasRecord, publish, readRecord } from '../../store/records.js';
import { openSharedStore } from '../../store/shared/open.js';
import { StoreTransfer } from '../../store/shared/transfer.js';
import { studyId } from '../../store/study-id.js';
import type { Workspace } from '../../store/workspace.js';
import { ATTEMPTS_AT_ONCE, type Executor, PRIORITY } from '../executor.js';
import { type JobSpec, jobSchema, type ResultOf } from '../spec.js';
import { voteOnConflict } from './conflicting-grades.js';
import { Dispatcher } from './dispatcher.js';
import { type InputKey, Inputs } from './inputs.js';
import { type CommandContext, codeVersion, findResult, type JobResult } from './messages.js';
import { joinProcessList, type QueueProcess } from './process-list.js';
import { connect } from './redis.js';

export interface QueueSettings
  extends Pick<CommandContext, 'store' | 'sandbox' | 'runs_model_code' | 'variables'> {
  url: string;
}

interface Context {
  workspace: Workspace;
  signal: AbortSignal;
  onEvent: OnEvent;
}

/**
 * The maximum number of jobs on the queue.
 * It limits the memory used by Redis and by this process, and it is far more than workers can run at once.
 */
const WINDOW = 10_000;
/** Jobs that are being packed or stored at once. */
const HANDLING = 32;

class Coordinator {
  private readonly window = new PQueue({ concurrency: WINDOW });
  private readonly handling = new PQueue({ concurrency: HANDLING });
  private readonly packed = new PromiseCache<string>();
  private readonly running = new Map<string, Promise<unknown>>();
  private readonly inputs: Inputs;

  constructor(
    private readonly transfer: StoreTransfer,
    private readonly dispatcher: Dispatcher,
    private readonly context: CommandContext,
    private readonly signal: AbortSignal,
  ) {
    this.inputs = new Inputs(transfer.workspace);
  }

  run<Spec extends JobSpec>(
    given: Spec,
    advance: (steps: number) => void = () => {},
  ): Promise<ResultOf<Spec>> {
    const spec = jobSchema.parse(given);
    const { study, command } = this.context;
    // An attempt is identified by its id alone, because its price or endpoint may change during a run.
    // A baseline job's identity includes the command, so that each command checks the baseline again.
    const identity =
      spec.kind === 'attempt' ? attemptId(spec) : spec.kind === 'baseline' ? [spec, command] : spec;
    const key = shortHash('job', [study, identity]);
    const job =
      this.running.get(key) ??
      this.window
        .add(() => this.runOnWorker(key, spec, advance), { priority: PRIORITY[spec.kind] ?? 0 })
        .finally(() => this.running.delete(key));
    this.running.set(key, job);
    return job as Promise<ResultOf<Spec>>;
  }

  idle(): Promise<void> {
    return this.window.onIdle();
  }

  /**
   * Runs a job on a worker. If the result is a failure left by an earlier command, we store its records, because it may
   * have cost money. Then we try the job again.
   */
  private async runOnWorker(key: string, spec: JobSpec, advance: (steps: number) => void): Promise<unknown> {
    let steps = 0;
    const onSteps = (total: number): void => {
      if (total > steps) advance(total - steps);
      steps = Math.max(steps, total);
    };
    for (let round = 0; ; round++) {
      const id = `${key}-${round}`;
      const inputs = await this.handling.add(() => {
        this.signal.throwIfAborted();
        return Promise.all(this.inputs.of(spec).map((input) => this.send(input)));
      });
      await this.dispatcher.send(id, { ...this.context, spec, inputs }, onSteps);
      const { ending, is_fault, command, records } = await this.handling.add(() => this.receive(id), {
        priority: 1,
      });
      if (is_fault && command !== this.context.command) continue;
      if ('error' in ending)
        throw new (ending.error.name === 'InputError' ? InputError : BreakpointError)(ending.error.message);
      if ('value' in ending) return ending.value;
      const { workspace } = this.transfer;
      const record = readRecord(workspace, ending.record.kind, ending.record.id);
      const vote =
        ending.record.kind === 'attempt' && voteOnConflict(workspace, record as Stored<'attempt'>, records);
      if (vote) await this.run(vote);
      return record;
    }
  }

  private send([kind, id]: InputKey): Promise<string> {
    const { transfer } = this;
    return this.packed.run(`${kind} ${id}`, async () =>
      transfer.send(Buffer.from(JSON.stringify(await transfer.pack(kind, id)))),
    );
  }

  /** Stores the records of a finished job. Existing records are kept, so a result that arrives twice adds nothing. */
  private async receive(id: string): Promise<JobResult & { ending: object }> {
    this.signal.throwIfAborted();
    const { store, workspace } = this.transfer;
    const outcome = await findResult(store, this.context.study, id);
    if (!outcome?.ending)
      throw new BreakpointError(
        `A worker finished a job, but its result is not in the store ${store.address}. Check that every machine has the same store.`,
      );
    const fresh = outcome.records.filter(({ kind, id }) => !hasRecord(workspace, kind, id));
    await this.transfer.fetchBlobs(fresh);
    for (const { kind, id, body } of fresh) publish(workspace, kind, id, body as RecordBody<RecordKind>);
    return { ...outcome, ending: outcome.ending };
  }
}

/** Makes a function that returns the workers with our code version, and sends a notice when the workers change. */
function watcher(onEvent: OnEvent, address: string): (all: QueueProcess[]) => QueueProcess[] {
  let said = '';
  return (all) => {
    const [able, foreign] = [true, false].map((wanted) =>
      all.filter(({ version }) => (version === codeVersion()) === wanted),
    ) as [QueueProcess[], QueueProcess[]];
    const message = [
      able.length
        ? `${counted(able.length, 'worker')} on the queue.`
        : `Waiting for a worker. Start one with: breakpoint worker --queue ${address}`,
      ...foreign
        .slice(0, 1)
        .map(
          ({ name, version }) =>
            `The worker ${name} is refused: it has version ${version}, but this command has version ${codeVersion()}.`,
        ),
    ].join(' ');
    if (message !== said) onEvent({ type: 'notice', message });
    said = message;
    return able;
  };
}

/** Gives `work` an executor that runs jobs on the queue's workers. */
export async function withQueue<T>(
  { workspace, signal, onEvent }: Context,
  { url, ...settings }: QueueSettings,
  work: (executor: Executor) => Promise<T>,
): Promise<T> {
  const store = await openSharedStore(settings.store);
  const { redis, address } = await connect(url, onEvent);
  const closing = new AbortController();
  const dispatcher = new Dispatcher(redis);
  let [leave, closed] = [async (): Promise<void> => {}, undefined as Promise<void> | undefined];
  const close = (): Promise<void> => {
    closing.abort(signal.reason);
    closed ??= dispatcher.close(closing.signal.reason);
    return closed;
  };
  signal.addEventListener('abort', close);
  const context = {
    ...settings,
    store: store.address,
    study: studyId(workspace),
    command: shortHash('command', randomUUID()),
  };
  const coordinator = new Coordinator(
    new StoreTransfer(workspace, store),
    dispatcher,
    context,
    closing.signal,
  );
  try {
    // A worker looks for this key to check that it uses the same store as the coordinator.
    await store.put(`studies/${context.study}`, Buffer.from(codeVersion()));
    let workers: QueueProcess[] = [];
    const watch = watcher(onEvent, address);
    leave = await joinProcessList(redis, { role: 'coordinator', cores: 0, attempts: 0 }, (all) => {
      workers = watch(all);
    });
    await dispatcher.ready();
    signal.throwIfAborted();
    const total = (field: 'cores' | 'attempts'): number => sum(workers.map((worker) => worker[field]));
    return await work({
      run: (spec, advance) => coordinator.run(spec, advance),
      capacity: () => ({ cores: total('cores') || 1, attempts: total('attempts') || ATTEMPTS_AT_ONCE }),
    });
  } finally {
    signal.removeEventListener('abort', close);
    await Promise.all([close(), leave()]);
    await coordinator.idle();
    redis.disconnect();
  }
}
