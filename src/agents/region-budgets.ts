// The default budgets grow with the number of lines that a region removes.
import { longestReplyOf } from '../models/providers/claude-thinking.js';
import type { AgentConfig, AttemptBudgets } from '../schema/agent.js';
import { configureAgent } from './agents.js';
import { DEFAULT_CALLS } from './kinds/budgets.js';
import type { AgentOptions } from './kinds/kind.js';

export type BudgetName = keyof AttemptBudgets;

const OPTIONS = {
  max_iterations: 'maxIterations',
  test_budget: 'testBudget',
  max_tokens: 'maxTokens',
  time_limit: 'timeLimit',
} as const satisfies Record<BudgetName, keyof AgentOptions>;

/** Budgets stop growing here, so that one stuck attempt cannot run for days. */
const MOST_LINES = 6000;

const counted = (lines: number): number => Math.min(lines, MOST_LINES);
const moreCalls = (lines: number): number => Math.ceil(counted(lines) / 8);
export const moreSeconds = (lines: number): number => 3 * counted(lines);

const budgetsOf = ({ max_iterations, test_budget, max_tokens, command }: AgentConfig): AttemptBudgets => ({
  max_iterations,
  test_budget,
  max_tokens,
  time_limit: command?.time_limit ?? null,
});

export interface FixedBudgets {
  /** The agent's budgets that the user set. */
  all: BudgetName[];
  /** Those that were set to their default value. The agent's settings alone do not show that they are fixed. */
  atDefault: BudgetName[];
}

export function fixedBudgets(agent: AgentConfig, options: AgentOptions): FixedBudgets {
  const budgets = budgetsOf(agent);
  const all = (Object.keys(OPTIONS) as BudgetName[]).filter(
    (name) => budgets[name] !== null && options[OPTIONS[name]] !== undefined,
  );
  const defaultOf = (name: BudgetName): number | null =>
    budgetsOf(configureAgent(agent.spec, { ...options, dryRun: true, [OPTIONS[name]]: undefined }))[name];
  return { all, atDefault: all.filter((name) => budgets[name] === defaultOf(name)) };
}

export function grownBudgets(agent: AgentConfig, lines: number, fixed: BudgetName[]): AttemptBudgets {
  const usual = budgetsOf(agent);
  const grown = (name: BudgetName, more: number, most = Number.POSITIVE_INFINITY): number | null => {
    const budget = usual[name];
    return budget === null || fixed.includes(name) ? budget : Math.max(budget, Math.min(most, budget + more));
  };
  return {
    max_iterations: grown('max_iterations', moreCalls(lines)),
    // Two more test runs each time the size doubles.
    test_budget: grown('test_budget', Math.round(2 * Math.log2(Math.max(1, counted(lines) / 25)))),
    max_tokens: grown('max_tokens', 16 * lines, longestReplyOf(agent.spec)),
    time_limit: grown('time_limit', moreSeconds(lines)),
  };
}

/** The configuration that one attempt runs with, and that goes into its id. */
export function withBudgets(agent: AgentConfig, budgets: AttemptBudgets | undefined): AgentConfig {
  if (!budgets) return agent;
  const { time_limit, ...others } = budgets;
  const { command } = agent;
  return {
    ...agent,
    ...others,
    command: command && { ...command, time_limit: time_limit ?? command.time_limit },
  };
}

/**
 * How many times as much we expect an attempt to cost as one at a single function. We assume that the cost grows like
 * the default budget of tool calls.
 */
export const costWeight = (lines = 0): number => 1 + moreCalls(lines) / DEFAULT_CALLS;
