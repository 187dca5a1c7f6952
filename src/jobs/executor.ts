// What a stage hands its jobs to. The local pool and the queue run the same handlers.
import type { JobKind, JobSpec, ResultOf } from './spec.js';

export interface Executor {
  run<Spec extends JobSpec>(spec: Spec, advance?: (steps: number) => void): Promise<ResultOf<Spec>>;
  /** How much it can do at once. On a queue that changes as workers come and go. */
  capacity(): { cores: number; attempts: number };
}

/** A worker's, or a command's without a queue, unless the user says otherwise. */
export const ATTEMPTS_AT_ONCE = 8;

/** Jobs that others wait for go first, so that no core idles at the end. */
export const PRIORITY: Partial<Record<JobKind, number>> = {
  analyze: 4,
  baseline: 3,
  transform: 3,
  trace: 2,
  check_screening: 2,
  screen: 1,
  screen_mutants: 1,
};

/** These mostly wait for a model, so they hold a core only while they test. The caller bounds their number. */
export const isWaiting = (kind: JobKind): boolean => ['attempt', 'grade', 'write_bug'].includes(kind);
