// The settings that several kinds of agent share.
import { checkChoice, checkWhole } from '../../core/checks.js';
import type { AgentConfig } from '../../schema/agent.js';
import { TOOL_SETS } from '../tools/toolset.js';
import type { AgentOptions } from './kind.js';

export const DEFAULT_CALLS = 16;

export const testBudgetOf = ({ testBudget }: AgentOptions): number =>
  checkWhole(testBudget, '--test-budget') ?? 4;

export const TOOL_OPTIONS = ['tools', 'maxIterations', 'testBudget'] as const;

/** For an agent that works through our tools. */
export function toolSettings(options: AgentOptions): Partial<AgentConfig> {
  return {
    tool_set: checkChoice(options.tools ?? 'breakpoint', '--tools', Object.keys(TOOL_SETS)),
    max_iterations: checkWhole(options.maxIterations, '--max-iterations') ?? DEFAULT_CALLS,
    test_budget: testBudgetOf(options),
  };
}
