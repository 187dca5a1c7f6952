import { readRows } from '../../db/read.js';
import type { Estimate } from '../../difficulty/adaptive.js';
import type { Workspace } from '../../store/workspace.js';
import { ESTIMATE_OF_RUN } from '../../study/adaptive-runs.js';
import type { Notice } from '../../study/notices.js';

/** What --adaptive adds to a run's result. */
export interface RunEstimate {
  /** The solve rate of the whole set, with its 95% interval. Null if no attempt is graded. */
  estimate: Estimate | null;
  notices: Notice[];
}

/** A row of the view `runs`. */
export interface RunSummary {
  run: string;
  agent: string;
  set_name: string;
  planned: number;
  graded: number;
  errors: number;
  pending: number;
  solved: number;
  /** Null for an adaptive run, which has `estimate` instead. */
  solve_rate: number | null;
  is_adaptive: boolean;
  estimate: Estimate | null;
  mean_score: number | null;
  passed_shown: number;
  not_applied: number;
  flagged: number;
  flagged_solves: number;
  flaky: number;
  without_calls: number;
  with_network: number;
  with_refusals: number;
  cost: number | null;
}

export const RUN_SUMMARY = `SELECT run, agent, set_name, planned, graded, errors, pending, solved, solve_rate, mean_score,
  passed_shown, flagged, flagged_solves, flaky, without_calls, with_network, with_refusals, not_applied, cost,
  is_adaptive, ${ESTIMATE_OF_RUN} AS estimate FROM runs`;

type RunName = Pick<RunSummary, 'run' | 'agent' | 'set_name'>;

/** An adaptive run has no row in the view until it has chosen a problem. */
const NOTHING_CHOSEN: Omit<RunSummary, keyof RunName> = {
  ...{ planned: 0, graded: 0, errors: 0, pending: 0, solved: 0, passed_shown: 0, not_applied: 0, flagged: 0 },
  ...{ flagged_solves: 0, flaky: 0, without_calls: 0, with_network: 0, with_refusals: 0 },
  ...{ solve_rate: null, mean_score: null, cost: null, is_adaptive: true, estimate: null },
};

export async function summariesOf(workspace: Workspace): Promise<(name: RunName) => RunSummary> {
  const summaries = await readRows<RunSummary>(workspace, RUN_SUMMARY);
  return (name) => summaries.find(({ run }) => run === name.run) ?? { ...name, ...NOTHING_CHOSEN };
}
