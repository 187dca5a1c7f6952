// An episode is an agent's work toward a goal. It holds the transcript and counts how much of the budget is spent.
import { totalUsage } from '../models/usage.js';
import type { AgentConfig, Usage } from '../schema/agent.js';
import type { RecordBody } from '../schema/subjects.js';

export type StopReason =
  | 'solved'
  | 'max_iterations'
  | 'test_budget'
  | 'context_full'
  | 'refused'
  | 'blocked'
  | 'time_limit'
  | 'nonzero_exit'
  | 'not_applied'
  | 'finished';

type Steps = RecordBody<'attempt'>;

/**
 * One reply of the model. `finish_reason` may also be `blocked` or `error`. `usage` includes any charges for the failed
 * requests in `errors`. It is null if no reply came and nothing was charged.
 */
export interface Turn extends Omit<Steps['turns'][number], 'turn'> {
  role: 'assistant';
}

export interface ToolUse extends Omit<Steps['calls'][number], 'turn' | 'tool' | 'result' | 'result_length'> {
  role: 'tool';
  name: string;
  text: string;
}

export type TranscriptEntry = { role: 'system' | 'user'; text: string } | Turn | ToolUse;

export type Untimed<Entry> = Omit<Entry, 'seconds'> & { seconds: number | null };

/** An entry of a stored transcript. One that was imported does not say how long each step took. */
export type ShownEntry = Exclude<TranscriptEntry, Turn | ToolUse> | Untimed<Turn> | Untimed<ToolUse>;

/** Null means that there is no limit. */
export type Budgets = Pick<AgentConfig, 'max_iterations' | 'test_budget'>;

/** A turn made by a user's own agent or command, and not by a model that we call. */
export function outsideTurn(text: string, finish_reason: string, seconds: number, usage: Usage | null): Turn {
  return { role: 'assistant', text, reasoning: null, finish_reason, errors: [], seconds, usage };
}

export const secondsSince = (start: number): number => (performance.now() - start) / 1000;

/** Each kind of goal has a subclass for its own state. The subclass counts `testRuns` and sets `isReached`. */
export class Episode {
  toolCalls = 0;
  testRuns = 0;
  isReached = false;
  /** The agent has said that it is done. */
  isFinished = false;
  /** How many times old tool output was dropped from the model's context. */
  contextDrops = 0;
  readonly transcript: TranscriptEntry[] = [];

  constructor(private readonly budgets: Budgets) {}

  get toolCallsLeft(): number {
    return (this.budgets.max_iterations ?? Number.POSITIVE_INFINITY) - this.toolCalls;
  }

  get testRunsLeft(): number {
    return (this.budgets.test_budget ?? Number.POSITIVE_INFINITY) - this.testRuns;
  }

  /** Whether the agent would lose work if the episode ended here. */
  get hasUnsubmittedWork(): boolean {
    return this.testRuns === 0;
  }

  /** Whether a reply without a tool call means that the model is done. */
  get mayBeDone(): boolean {
    return false;
  }

  /** Why the episode is over, or undefined if it can continue. */
  get stopReason(): StopReason | undefined {
    if (this.isReached) return 'solved';
    if (this.isFinished) return 'finished';
    if (this.testRunsLeft <= 0) return 'test_budget';
    return this.toolCallsLeft <= 0 ? 'max_iterations' : undefined;
  }

  /** Null if no turn reported any usage. It is valid after a failure too, so that the cost can still be stored. */
  get usage(): Usage | null {
    const parts = this.transcript.flatMap((entry) => (entry.role === 'assistant' && entry.usage) || []);
    return parts.length ? totalUsage(parts) : null;
  }
}
