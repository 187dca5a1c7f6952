// An agent's work toward a goal: what it has spent, and what was said.

import { totalUsage } from '../models/usage.js';
import type { Usage } from '../schema/agent.js';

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

export interface Turn {
  role: 'assistant';
  text: string;
  reasoning: string | null;
  /** complete, length, refusal, context_full, blocked or error. */
  finish_reason: string;
  /** Each request that failed on the way. */
  errors: string[];
  /** With what those requests were billed. Null where no reply came and nothing was billed. */
  usage: Usage | null;
  seconds: number;
  served_model?: string | undefined;
}

export interface ToolUse {
  role: 'tool';
  name: string;
  arguments: string;
  text: string;
  is_error: boolean;
  /** False for a call that came after the end, which is neither run nor counted. */
  is_counted: boolean;
  is_dangerous: boolean;
  seconds: number;
}

export type TranscriptEntry = { role: 'system' | 'user'; text: string } | Turn | ToolUse;

/** Null is no limit. */
export interface Budgets {
  max_iterations: number | null;
  test_budget: number | null;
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
