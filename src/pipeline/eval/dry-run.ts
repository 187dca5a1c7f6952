// What `eval` would do. It stores nothing, runs nothing, and needs no key.
import { sum } from '../../core/collections.js';
import type { AttemptBudgets, Price } from '../../schema/agent.js';
import { openStage } from '../stage.js';
import { withChoosers } from './adaptive-run.js';
import type { AnswerFiles } from './answers.js';
import { limitsOf } from './evaluate.js';
import type { SweepOptions } from './options.js';
import { type OpenRun, weightOf, withProgress } from './run-progress.js';
import { requestRuns } from './run-requests.js';
import { previewRuns } from './runs.js';

export interface RunPlan {
  run: string;
  agent: string;
  mode: string;
  max_iterations: number | null;
  test_budget: number | null;
  /** The budgets for the run's largest region. Absent if it has no region. */
  largest_budgets?: AttemptBudgets;
  problems: number;
  attempts: number;
  to_make: number;
  price: Price | null;
  /** From this run's finished attempts, scaled to the size of each region. Null before there is one. */
  estimated_cost: number | null;
}

function estimatedCost(run: OpenRun): number | null {
  const { costs, missing, made } = run;
  if (costs.length === 0) return null;
  const toMake = missing.filter(({ attempt_id }) => !made.has(attempt_id));
  const rate = sum(costs.map(({ cost }) => cost)) / sum(costs.map(({ weight }) => weight));
  return rate * sum(toMake.map(({ problem_id }) => weightOf(run, problem_id)));
}

function largestBudgets({ plan, request }: OpenRun): Pick<RunPlan, 'largest_budgets'> {
  const linesOf = (problem: string): number => request.regionLines.get(problem) ?? 0;
  const [largest] = plan.toSorted((a, b) => linesOf(b.problem_id) - linesOf(a.problem_id));
  return largest?.budgets ? { largest_budgets: largest.budgets } : {};
}

export async function planRuns(options: SweepOptions, files: AnswerFiles): Promise<RunPlan[]> {
  const stage = openStage(options);
  const requests = await requestRuns(stage, Object.assign({ dryRun: true }, options), files);
  limitsOf(options, requests);
  const begun = await withProgress(
    stage,
    await withChoosers(stage, previewRuns(stage, requests)),
    options.prices,
  );
  const runs = begun.map((run) => {
    const later = run.chooser?.standIns() ?? [];
    return { ...run, plan: [...run.plan, ...later], missing: [...run.missing, ...later] };
  });
  return runs.map((run) => ({
    run: run.name,
    agent: run.agent.spec,
    mode: [...new Set(run.plan.map(({ mode }) => mode))].sort().join(', '),
    max_iterations: run.agent.max_iterations,
    test_budget: run.agent.test_budget,
    ...largestBudgets(run),
    problems: new Set(run.plan.map(({ problem_id }) => problem_id)).size,
    attempts: run.plan.length,
    to_make: run.missing.length,
    price: run.price,
    estimated_cost: estimatedCost(run),
  }));
}
