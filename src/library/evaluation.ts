// From problems to graded attempts.
import type { EvaluateOptions, SweepOptions } from '../pipeline/eval-options.js';
import type { EvaluateResult, RunResult, SweepResult } from '../pipeline/evaluate.js';

export type { EvaluateOptions, EvaluateResult, RunResult, SweepOptions, SweepResult };

/** Has an agent attempt a set's problems, and grades each attempt by the real tests. */
export async function evaluate(options: EvaluateOptions): Promise<EvaluateResult> {
  return (await import('../pipeline/evaluate.js')).evaluate(options);
}

/** The same for several agents, budgets or modes, each as a run of its own. This is the command `eval`. */
export async function sweep(options: SweepOptions): Promise<SweepResult> {
  return (await import('../pipeline/evaluate.js')).sweep(options);
}
