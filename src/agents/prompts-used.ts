// Hashes the prompts that an agent can get. Only these prompts are part of the id of the agent's attempts.
import { shortHash } from '../core/hash.js';
import type { AgentConfig, Mode } from '../schema/agent.js';
import { kindOf } from './agents.js';
import { PROMPTS } from './prompts.js';
import { TOOL_SETS } from './tools/toolset.js';

/** Undefined for an agent that reads no brief, such as `oracle`. */
export function promptsHash({ spec, tool_set }: AgentConfig, mode: Mode): string | undefined {
  const { prompts } = kindOf(spec);
  if (!prompts) return undefined;
  const set = TOOL_SETS[tool_set ?? ''];
  const submitting = set ? [set.submitAny, ...(mode === 'discovery' ? [] : [set.submitOne])] : [];
  const names: (keyof typeof PROMPTS)[] = ['goal', 'failing', 'noneFailing', ...prompts];
  if (mode !== 'discovery') names.push('onlyNamed');
  if (tool_set === 'breakpoint') names.push('dropped');
  return shortHash('prompts', {
    ...Object.fromEntries(names.map((name) => [name, PROMPTS[name]])),
    broken: PROMPTS.broken[mode],
    how: submitting.map(({ schema }) => PROMPTS.how[schema.name]),
    tools: [...(set?.tools ?? []), ...submitting].map(({ schema }) => schema),
  });
}
