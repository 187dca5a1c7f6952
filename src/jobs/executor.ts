// An executor runs the jobs of a stage. The local pool and the queue are executors, and use the same job handlers.
import type { JobKind, JobSpec, ResultOf } from './spec.js';

export interface Executor {
  run<Spec extends JobSpec>(spec: Spec, advance?: (steps: number) => void): Promise<ResultOf<Spec>>;
  /** How many jobs can run at once. On a queue, this changes when workers join or leave. */
  capacity(): { cores: number; attempts: number };
}

/** The default number of attempts that run at once, on a worker or in a command that uses no queue. */
export const ATTEMPTS_AT_ONCE = 8;

/** Jobs that other jobs depend on have a higher priority, so that no core is idle near the end. */
export const PRIORITY: Partial<Record<JobKind, number>> = {
  analyze: 4,
  baseline: 3,
  transform: 3,
  trace: 2,
  check_screening: 2,
  screen: 1,
  screen_mutants: 1,
};

/**
 * These jobs mostly wait for a model, so they use a core only while they run tests.
 * The caller limits how many run at once.
 */
export const isWaiting = (kind: JobKind): boolean => ['attempt', 'grade', 'write_bug'].includes(kind);
