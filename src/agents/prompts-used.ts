// Hashes the prompts that an agent can get. Only these prompts are part of the id of the agent's attempts.
import { shortHash } from '../core/hash.js';
import type { AgentConfig, Mode, Trait } from '../schema/agent.js';
import { kindOf } from './agents.js';
import { LONG_WORK_PROMPTS, PROMPTS, REGION_PROMPTS, UNSEEN_PROMPTS } from './prompts.js';
import { TOOL_SETS, withTraits } from './tools/toolset.js';

const PROMPTS_OF: Record<Trait, object> = { region: REGION_PROMPTS, unseen_tests: UNSEEN_PROMPTS };

/** Undefined for an agent that reads no brief, such as `oracle`. */
export function promptsHash(
  { spec, tool_set }: AgentConfig,
  mode: Mode,
  traits: Trait[] = [],
): string | undefined {
  const { prompts } = kindOf(spec);
  if (!prompts) return undefined;
  const usual = TOOL_SETS[tool_set ?? ''];
  const set = usual && withTraits(usual, traits);
  const submitting = set ? [set.submitAny, ...(mode === 'discovery' ? [] : [set.submitOne])] : [];
  const names: (keyof typeof PROMPTS)[] = ['goal', 'failing', 'noneFailing', ...prompts];
  if (mode !== 'discovery') names.push('onlyNamed');
  if (tool_set === 'breakpoint') names.push('dropped');
  return shortHash('prompts', {
    ...Object.fromEntries(names.map((name) => [name, PROMPTS[name]])),
    broken: PROMPTS.broken[mode],
    how: submitting.map(({ schema }) => PROMPTS.how[schema.name]),
    tools: [...(set?.tools ?? []), ...submitting].map(({ schema }) => schema),
    ...(traits.length > 0 && { traits: [LONG_WORK_PROMPTS, ...traits.map((trait) => PROMPTS_OF[trait])] }),
  });
}
