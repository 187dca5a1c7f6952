// The attempts under study: `results` after the user's filter and policies, as the temporary view `study`.
// Every statistic and figure reads it, so they all count alike.
import type { Relation } from './expressions.js';
import type { Notice } from './notices.js';
import type { SolverNames } from './solvers.js';

export interface StudyFilters {
  /** Only the attempts on this set. */
  set?: string | undefined;
  /** Only the attempts for which this SQL condition on `results` holds. */
  where?: string | undefined;
  /** What counts as a success: a SQL condition. Default: `solved`. */
  outcome?: string | undefined;
  /** Attempts that the infrastructure cut short are left out (default), or count as failures. */
  errors?: 'exclude' | 'fail' | undefined;
  /** Flaky problems count by their vote (default), or are left out. */
  flaky?: 'include' | 'exclude' | undefined;
  /** Pool solvers and sets even where they cover different problems, and keep the percentiles that each set froze. */
  pooled?: boolean | undefined;
}

export interface Study extends Relation {
  solvers: SolverNames;
  /** Imported files' own columns. */
  extras: string[];
  /** What a reader of any of its numbers should know. */
  notices: Notice[];
  /** Where this is false, only attempts that share the column `solver_series` may be pooled. See coverage.ts. */
  isEven: boolean;
  isPooled: boolean;
  /** What a rate is called: "Solve rate", unless the outcome is another. */
  rateName: string;
  hasErrors: boolean;
  hasChecks: boolean;
  hasAgents: boolean;
  /**
   * SQL for its rows, where `y` is 1, 0, or NULL for an attempt that does not count. Runs share attempts, so each
   * is given once for each value of `per`. oracle and noop are left out unless `checks` is set, or they are all there is.
   * It refuses to pool the verdicts of two graders, unless each value of `per` is only listed, and is within one run.
   */
  attempts(options?: {
    per?: readonly string[];
    checks?: boolean;
    isListed?: boolean;
    within?: string;
  }): string;
}

/** What all studies of a workspace share. Its view is `results` with the columns that analyses add. */
export type Results = Relation & Pick<Study, 'solvers' | 'extras'>;
