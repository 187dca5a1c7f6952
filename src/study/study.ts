// A study is the attempts being analysed. It is the temporary view `study`, which holds `results` after the user's
// filters and policies. Every statistic and figure reads this view, so they all count attempts in the same way.
import { InputError } from '../core/errors.js';
import type { Relation } from './expressions.js';
import type { Notice } from './notices.js';
import type { SolverNames } from './solvers.js';

export interface StudyFilters {
  /** Only the attempts on this set. */
  set?: string | undefined;
  /** Only the attempts for which this SQL condition on `results` holds. */
  where?: string | undefined;
  /** What counts as a success: a SQL condition, or a score from 0 to 1 such as `held_out_score`. Default: `solved`. */
  outcome?: string | undefined;
  /** Attempts that ended in an infrastructure error are left out (default), or count as failures. */
  errors?: 'exclude' | 'fail' | undefined;
  /** Flaky problems count by the majority vote of repeated test runs (default), or are left out. */
  flaky?: 'include' | 'exclude' | undefined;
  /** Pool solvers and sets even if they cover different problems, and keep the percentiles that each set has stored. */
  pooled?: boolean | undefined;
}

export interface Study extends Relation {
  solvers: SolverNames;
  /** The user's own columns of functions and problems, and the extra columns of imported results. */
  extras: string[];
  /** What a reader should know before using any number from this study. */
  notices: Notice[];
  /** If false, attempts may be pooled only if they have the same `solver_series`. See coverage.ts. */
  isEven: boolean;
  isPooled: boolean;
  /** Rates use the sampling weights. See weights.ts. */
  isWeighted?: boolean;
  /** The outcome is a score, so `y` can be any number from 0 to 1. */
  isScored: boolean;
  /** "Solve rate", or another name if the user chose a different outcome. */
  rateName: string;
  /** Only a study that was opened with `keepsAdaptive` can have attempts of adaptive runs. */
  hasAdaptive: boolean;
  hasErrors: boolean;
  hasChecks: boolean;
  hasAgents: boolean;
  /**
   * SQL for the rows of the study. `y` is 1, 0, or NULL for an attempt that does not count.
   * Several runs can share an attempt, so each attempt is returned only once for each value of `per`.
   * oracle and noop are left out, unless `checks` is set or the study has no other agent.
   * Throws if the rows come from different grader versions. The exception is a caller that only lists the groups
   * (`isListed`) and has the run or the grader version in `per`.
   */
  attempts(options?: {
    per?: readonly string[];
    checks?: boolean;
    isListed?: boolean;
    within?: string;
  }): string;
}

/** What all studies of a workspace share. The relation is `results`, plus the columns that analyses add. */
export type Results = Relation & Pick<Study, 'solvers' | 'extras'>;

/** Refuses a score as the outcome, for an analysis that counts successes. */
export function checkCountable({ isScored }: Study, analysis: string): void {
  if (isScored)
    throw new InputError(
      `${analysis} counts successes, so --outcome must be true or false. Compare the score with a limit, as in --outcome "held_out_score >= 0.9".`,
    );
}
