// From problems to graded attempts.

import type { EvaluateResult, RunResult, SweepResult } from '../pipeline/eval/evaluate.js';
import type { EvaluateOptions, SweepOptions } from '../pipeline/eval/options.js';
import type { RegradeOptions, RegradeResult } from '../pipeline/regrade/regrade.js';
import type { Transcript, TranscriptOptions } from '../pipeline/transcript/transcript.js';
import { checked } from './options.js';

export type { Agent, AgentTask } from '../agents/interface.js';
export type {
  EvaluateOptions,
  EvaluateResult,
  RegradeOptions,
  RegradeResult,
  RunResult,
  SweepOptions,
  SweepResult,
  Transcript,
  TranscriptOptions,
};

/** Has an agent attempt a set's problems, and grades each attempt by the real tests. */
export async function evaluate(options: EvaluateOptions): Promise<EvaluateResult> {
  return (await import('../pipeline/eval/evaluate.js')).evaluate(checked('evaluate', options));
}

/** The same for several agents, budgets or modes, each as a run of its own. This is the command `eval`. */
export async function sweep(options: SweepOptions): Promise<SweepResult> {
  return (await import('../pipeline/eval/evaluate.js')).sweep(checked('sweep', options));
}

/** Runs the tests again on the stored patches of some runs. No agent is called. */
export async function regrade(options: RegradeOptions): Promise<RegradeResult> {
  return (await import('../pipeline/regrade/regrade.js')).regrade(checked('regrade', options));
}

/** All that was said and done in one attempt, with its patch. */
export async function transcript(options: TranscriptOptions): Promise<Transcript> {
  return (await import('../pipeline/transcript/transcript.js')).transcript(checked('transcript', options));
}
