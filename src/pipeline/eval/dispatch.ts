// Starts attempts on the executor, a limited number at a time. It stops a run if the provider keeps failing or the cost
// limit is reached.
import { kindOf } from '../../agents/agents.js';
import { sum } from '../../core/collections.js';
import { startTask } from '../../core/progress.js';
import type { Executor } from '../../jobs/executor.js';
import { answerIdOf } from '../../schema/attempt.js';
import { gradeId } from '../../schema/ids.js';
import { findRecord } from '../../store/records.js';
import type { Stage } from '../stage.js';
import { keyOf } from './plan.js';
import { type OpenRun, weightOf } from './run-progress.js';

export interface EvalLimits {
  /** The number of attempts to run at once, if the user gave one. */
  concurrency: number | undefined;
  maxCost: number | undefined;
  gradeRuns: number;
  verdictOnly?: boolean | undefined;
}

export interface RunEnding {
  /** The most recent error message, if any attempt ended in an error. */
  last_error: string | null;
  /** Why the run stopped before all attempts were made. Null if it did not stop early. */
  stopped: 'outage' | 'max_cost' | 'unknown_cost' | null;
}

/** After this many errors in a row, we assume that the provider is down and leave the rest of the run for later. */
const OUTAGE_ERRORS = 10;

/** The more answers wait for a verdict, the more of them share a pytest process. The number of cores still limits the work. */
const ANSWERS_AT_ONCE = 200;

/** Unless the user asks for more, an adaptive run takes at least this many rounds, so that it has outcomes to adapt to. */
const ADAPTIVE_ROUNDS = 5;

/** The state of one run while its attempts are being made. */
class RunInProgress {
  readonly ending: RunEnding = { last_error: null, stopped: null };
  /** The weights of the running attempts, added up. An attempt at a large region weighs more than 1. */
  inFlight = 0;
  errorsInRow = 0;
  spent: number;
  /** The highest cost of an attempt so far, for each unit of weight. It is infinite until the first attempt has finished. */
  highestCost: number;

  constructor(readonly run: OpenRun) {
    this.spent = run.spent;
    this.highestCost = run.costs.length
      ? run.costs.reduce((most, { cost, weight }) => Math.max(most, cost / weight), 0)
      : Number.POSITIVE_INFINITY;
  }

  pay(cost: number, weight: number, isWhole: boolean): void {
    this.spent += cost;
    if (Number.isFinite(this.highestCost)) this.highestCost = Math.max(this.highestCost, cost / weight);
    else if (isWhole) this.highestCost = cost / weight;
  }
}

/**
 * Counts the running jobs. Calling `Promise.race` on thousands of jobs each time one ends would take quadratic time.
 */
class InFlight {
  size = 0;
  private failure: Promise<never> | undefined;
  private wake = (): void => {};

  /** A failed job stays in the count, so that `next` is called again and throws the job's error. */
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
  isReady: (problem: string) => Promise<boolean>,
): Promise<RunEnding[]> {
  const inProgress = runs.map((run) => new RunInProgress(run));
  const running = new InFlight();
  // We assume that each running attempt will cost as much as the most expensive attempt of its run so far, scaled
  // to its size. The total then exceeds --max-cost by about one attempt at most.
  const committed = (): number =>
    sum(
      inProgress.map(
        (progress) => progress.spent + (progress.inFlight && progress.inFlight * progress.highestCost),
      ),
    );

  for (const progress of inProgress) {
    const { run, ending } = progress;
    const { billing, isInteractive } = kindOf(run.agent.spec);
    const chooser = isInteractive ? undefined : run.chooser;
    const usualWidth = (): number =>
      limits.verdictOnly && run.request.answers
        ? ANSWERS_AT_ONCE
        : (limits.concurrency ?? executor.capacity()[billing === 'priced' ? 'attempts' : 'cores']);
    const width = (): number =>
      chooser
        ? (limits.concurrency ??
          Math.min(
            usualWidth(),
            Math.ceil((run.request.adaptive as number) / ADAPTIVE_ROUNDS) * (run.request.samples ?? 1),
          ))
        : usualWidth();
    const maxCost = billing ? limits.maxCost : undefined;
    const hasMoney = (): boolean => maxCost === undefined || committed() < maxCost;
    const advance = startTask(
      stage.onEvent,
      `${run.name}: attempts`,
      run.missing.length + (chooser?.standIns().length ?? 0),
    );

    const make = async (planned: OpenRun['plan'][number], weight: number): Promise<void> => {
      const terms = {
        endpoint: run.request.agent.base_url,
        price: run.price,
        served_model: run.servedModel,
        answer: run.request.answers?.get(planned.problem_id)?.get(planned.sample),
        grade_runs: limits.gradeRuns,
        verdict_only: limits.verdictOnly,
      };
      const record = await executor.run({
        kind: 'attempt',
        ...keyOf(run, planned),
        ...terms,
      });
      const isError = 'message' in record;
      const cost = record.usage?.cost ?? null;
      if (billing && cost !== null)
        progress.pay(run.made.has(planned.attempt_id) ? 0 : cost, weight, !isError);
      else if (maxCost !== undefined && !isError) ending.stopped = 'unknown_cost';
      if (isError) ending.last_error = record.message;
      progress.errorsInRow = isError ? progress.errorsInRow + 1 : 0;
      const grade =
        isError || !chooser
          ? undefined
          : findRecord(stage.workspace, 'grade', gradeId(answerIdOf(record), 0));
      chooser?.record({ problem_id: planned.problem_id, solved: grade?.solved ?? null });
      advance();
    };

    const waiting = [...run.missing];
    for (let at = 0; at < waiting.length || chooser?.room; at++) {
      // An attempt that is already made only needs grading, which is free, so the cost limit does not apply.
      const isShort = (): boolean => !run.made.has(waiting[at]?.attempt_id ?? '') && !hasMoney();
      while (running.size > 0 && (running.size >= width() || isShort())) await running.next();
      if (progress.errorsInRow >= OUTAGE_ERRORS) ending.stopped = 'outage';
      else if (isShort()) ending.stopped = 'max_cost';
      if (ending.stopped) break;
      // A problem is chosen only when it can start, so that the choice uses every outcome that is known by then.
      if (chooser && at === waiting.length) waiting.push(...(await chooser.next(isReady)));
      const planned = waiting[at];
      if (!planned) break;
      const weight = weightOf(run, planned.problem_id);
      progress.inFlight += weight;
      running.add(
        make(planned, weight).then(() => {
          progress.inFlight -= weight;
        }),
      );
    }
  }
  while (running.size > 0) await running.next();
  return inProgress.map(({ ending }) => ending);
}
