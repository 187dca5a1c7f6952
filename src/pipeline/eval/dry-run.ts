// What `eval` would do. It stores nothing, runs nothing, and needs no key.
import { sum } from '../../core/collections.js';
import type { Price } from '../../schema/agent.js';
import { openStage } from '../stage.js';
import { limitsOf } from './evaluate.js';
import type { SweepOptions } from './options.js';
import { withProgress } from './run-progress.js';
import { requestRuns } from './run-requests.js';
import { previewRuns } from './runs.js';

export interface RunPlan {
  run: string;
  agent: string;
  mode: string;
  max_iterations: number | null;
  test_budget: number | null;
  problems: number;
  attempts: number;
  to_make: number;
  price: Price | null;
  /** From the mean of this run's finished attempts. Null before there is one. */
  estimated_cost: number | null;
}

export async function dryRun(options: SweepOptions): Promise<RunPlan[]> {
  const stage = openStage(options);
  const requests = await requestRuns(stage, Object.assign({ dryRun: true }, options));
  limitsOf(options, requests);
  const runs = await withProgress(stage, previewRuns(stage, requests), options.prices);
  return runs.map(({ name, agent, plan, missing, made, price, costs, request }) => ({
    run: name,
    agent: agent.spec,
    mode: [...new Set(plan.map(({ mode }) => mode))].sort().join(', '),
    max_iterations: agent.max_iterations,
    test_budget: agent.test_budget,
    problems: request.problems.length,
    attempts: plan.length,
    to_make: missing.length,
    price,
    estimated_cost: costs.length
      ? (sum(costs) / costs.length) * missing.filter(({ attempt_id }) => !made.has(attempt_id)).length
      : null,
  }));
}
