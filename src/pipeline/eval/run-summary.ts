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
  solve_rate: number | null;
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
  passed_shown, flagged, flagged_solves, flaky, without_calls, with_network, with_refusals, not_applied, cost FROM runs`;
