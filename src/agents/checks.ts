// Two agents that test the problems and the grading, not a model. Both are graded by real runs.
import type { Attempt, StopReason } from './attempt.js';

/** Puts the original code back, so it must solve every problem. */
export function oracle(attempt: Attempt): StopReason {
  for (const { path } of attempt.problem.edits)
    attempt.tree = attempt.tree.with(path, attempt.suite.tree.read(path));
  return 'finished';
}

/** Changes nothing, so it must solve none. */
export function noop(): StopReason {
  return 'finished';
}
