// The settings that several kinds of agent share.
import { checkChoice, checkWhole } from '../../core/checks.js';
import { contentId } from '../../core/ids.js';
import type { AgentConfig } from '../../core/records.js';
import { PROMPTS } from '../prompts.js';
import { TOOL_SETS, type ToolSet, toolsOf } from '../tools/toolset.js';
import type { AgentOptions } from './kind.js';

export const testBudgetOf = ({ testBudget }: AgentOptions): number =>
  checkWhole(testBudget, '--test-budget') ?? 4;

/** For an agent that works through our tools. `code` is whatever else decides what it does. */
export function toolSettings(options: AgentOptions, code: unknown = null): Partial<AgentConfig> {
  const name = checkChoice(options.tools ?? 'breakpoint', '--tools', Object.keys(TOOL_SETS));
  const tools = toolsOf(TOOL_SETS[name] as ToolSet).map(({ schema }) => schema);
  return {
    max_iterations: checkWhole(options.maxIterations, '--max-iterations') ?? 16,
    test_budget: testBudgetOf(options),
    tool_set: name,
    harness: contentId('harness', { prompts: PROMPTS, tools, code }),
  };
}
