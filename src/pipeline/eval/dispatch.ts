// Hands attempts to the executor: so many at once, while the provider answers, and while there is money.
import { kindOf } from '../../agents/agents.js';
import { sum } from '../../core/collections.js';
import { startTask } from '../../core/progress.js';
import type { Executor } from '../../jobs/executor.js';
import type { Stage } from '../stage.js';
import type { OpenRun } from './run-progress.js';

export interface EvalLimits {
  /** Attempts in flight, where the user has said. */
  concurrency: number | undefined;
  maxCost: number | undefined;
  gradeRuns: number;
}

export interface RunEnding {
  /** The latest cause, where attempts ended in an error. */
  last_error: string | null;
  /** Why attempts were left pending, where they were. */
  stopped: 'outage' | 'max_cost' | 'unknown_cost' | null;
}

/** So many errors in a row are an outage, and the rest of the run can wait for its end. */
const OUTAGE_ERRORS = 10;

/** One run's share of the work. */
class RunInProgress {
  readonly ending: RunEnding = { last_error: null, stopped: null };
  inFlight = 0;
  errorsInRow = 0;
  spent: number;
  /** The most that one attempt has cost. Until one has ended, the next could cost anything. */
  dearest: number;

  constructor(readonly run: OpenRun) {
    this.spent = run.spent;
    this.dearest = run.costs.length ? run.costs.reduce((a, b) => Math.max(a, b)) : Number.POSITIVE_INFINITY;
  }

  pay(cost: number, isWhole: boolean): void {
    this.spent += cost;
    if (Number.isFinite(this.dearest)) this.dearest = Math.max(this.dearest, cost);
    else if (isWhole) this.dearest = cost;
  }
}

/** Counts jobs. Racing thousands of promises for each one that ends would take quadratic time. */
class InFlight {
  size = 0;
  private failure: Promise<never> | undefined;
  private wake = (): void => {};

  /** One that fails stays counted, so that the next wait ends the command with its error. */
  add(job: Promise<unknown>): void {
    this.size++;
    const onFailure = (): void => {
      this.failure ??= job as Promise<never>;
    };
    job.then(() => this.size--, onFailure).then(() => this.wake());
  }

  async next(): Promise<void> {
    if (!this.failure)
      await new Promise<void>((resolve) => {
        this.wake = resolve;
      });
    await this.failure;
  }
}

export async function dispatch(
  stage: Stage,
  executor: Executor,
  runs: OpenRun[],
  limits: EvalLimits,
): Promise<RunEnding[]> {
  const inProgress = runs.map((run) => new RunInProgress(run));
  const running = new InFlight();
  // Each attempt in flight is reckoned at its run's dearest, so the limit is passed by about one attempt at most.
  const committed = (): number =>
    sum(
      inProgress.map(
        (progress) => progress.spent + (progress.inFlight && progress.inFlight * progress.dearest),
      ),
    );

  for (const progress of inProgress) {
    const { run, ending } = progress;
    const { billing } = kindOf(run.agent.spec);
    const width = (): number =>
      limits.concurrency ?? executor.capacity()[billing === 'priced' ? 'attempts' : 'cores'];
    const maxCost = billing ? limits.maxCost : undefined;
    const hasMoney = (): boolean => maxCost === undefined || committed() < maxCost;
    const advance = startTask(stage.onEvent, `${run.name}: attempts`, run.missing.length);

    const make = async ({ attempt_id, ...planned }: OpenRun['plan'][number]): Promise<void> => {
      const terms = {
        endpoint: run.request.agent.base_url,
        price: run.price,
        served_model: run.servedModel,
        grade_runs: limits.gradeRuns,
      };
      const record = await executor.run({
        kind: 'attempt',
        ...planned,
        agent: run.agent,
        ...terms,
      });
      const isError = 'message' in record;
      const cost = record.usage?.cost ?? null;
      if (billing && cost !== null) progress.pay(run.made.has(attempt_id) ? 0 : cost, !isError);
      else if (maxCost !== undefined && !isError) ending.stopped = 'unknown_cost';
      if (isError) ending.last_error = record.message;
      progress.errorsInRow = isError ? progress.errorsInRow + 1 : 0;
      advance();
    };

    for (const planned of run.missing) {
      // Grading is free.
      const isShort = (): boolean => !run.made.has(planned.attempt_id) && !hasMoney();
      while (running.size > 0 && (running.size >= width() || isShort())) await running.next();
      if (progress.errorsInRow >= OUTAGE_ERRORS) ending.stopped = 'outage';
      else if (isShort()) ending.stopped = 'max_cost';
      if (ending.stopped) break;
      progress.inFlight++;
      running.add(make(planned).then(() => progress.inFlight--));
    }
  }
  while (running.size > 0) await running.next();
  return inProgress.map(({ ending }) => ending);
}
