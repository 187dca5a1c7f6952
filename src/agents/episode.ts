// An agent's work toward a goal: what it has spent, and what was said.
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
  | 'finished';

type Steps = RecordBody<'attempt'>;

/**
 * `finish_reason` may also be blocked or error. `usage` includes what the failed requests in `errors` were billed,
 * and is null where no reply came and nothing was billed.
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

/** Null is no limit. */
export type Budgets = Pick<AgentConfig, 'max_iterations' | 'test_budget'>;

/** A turn that a user's own agent or command has made, and not one of our models. */
export function outsideTurn(text: string, finish_reason: string, seconds: number, usage: Usage | null): Turn {
  return { role: 'assistant', text, reasoning: null, finish_reason, errors: [], seconds, usage };
}

export const secondsSince = (start: number): number => (performance.now() - start) / 1000;

/** A goal's own state goes in a subclass, whose submitting tool counts `testRuns` and sets `isReached`. */
export class Episode {
  toolCalls = 0;
  testRuns = 0;
  isReached = false;
  readonly transcript: TranscriptEntry[] = [];

  constructor(private readonly budgets: Budgets) {}

  get toolCallsLeft(): number {
    return (this.budgets.max_iterations ?? Number.POSITIVE_INFINITY) - this.toolCalls;
  }

  get testRunsLeft(): number {
    return (this.budgets.test_budget ?? Number.POSITIVE_INFINITY) - this.testRuns;
  }

  /** Why it is over, if it is. */
  get stopReason(): StopReason | undefined {
    if (this.isReached) return 'solved';
    if (this.testRunsLeft <= 0) return 'test_budget';
    return this.toolCallsLeft <= 0 ? 'max_iterations' : undefined;
  }

  /** Null where no model was billed. It holds after a failure too, so that what was paid for can be stored. */
  get usage(): Usage | null {
    const parts = this.transcript.flatMap((entry) => (entry.role === 'assistant' && entry.usage) || []);
    return parts.length ? totalUsage(parts) : null;
  }
}
