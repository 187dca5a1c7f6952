// From problems to graded attempts.
import type { EvaluateOptions, EvaluateResult } from '../pipeline/evaluate.js';

export type { EvaluateOptions, EvaluateResult };

/** Has an agent attempt a set's problems, and grades each attempt by the real tests. This is the command `eval`. */
export async function evaluate(options: EvaluateOptions): Promise<EvaluateResult> {
  return (await import('../pipeline/evaluate.js')).evaluate(options);
}
