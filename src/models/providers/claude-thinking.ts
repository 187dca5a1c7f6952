// Claude models accept a thinking budget, a reasoning effort, or both. This converts the options to what the model
// accepts.
import type Anthropic from '@anthropic-ai/sdk';
import { InputError } from '../../core/errors.js';
import type { ModelConfig } from '../../schema/agent.js';
import { effortOf } from '../openai-settings.js';

type Effort = NonNullable<Anthropic.OutputConfig['effort']>;
export interface Thinking {
  thinking?: Anthropic.ThinkingConfigEnabled | Anthropic.ThinkingConfigAdaptive;
  output_config?: { effort: Effort };
}

const BUDGETS: Partial<Record<Effort, number>> = { low: 2048, medium: 8192, high: 24_576 };

/** 45 for claude-opus-4-5-20251101, and 37 for claude-3-7-sonnet. NaN where the name does not say. */
function versionOf(spec: string): number {
  const [, major, minor = 0] = /claude-(?:[a-z]+-)?(\d)(?!\d)(?:[-.](\d)(?!\d))?/.exec(spec) ?? [];
  return 10 * Number(major) + Number(minor);
}

/** The highest token limit that we send by default. Opus before 4.5 refuses more than 32,000. */
export const longestReplyOf = (spec: string): number =>
  versionOf(spec) < 45 && spec.includes('opus') ? 32_000 : 64_000;

/**
 * Models up to 4.5 need a budget, and models from 4.7 accept only an effort. Other models get the option as it was
 * given.
 */
export function thinkingOf(config: ModelConfig): Thinking {
  const { spec, thinking_budget } = config;
  const effort = (config.reasoning_effort ?? undefined) as Effort | undefined;
  const version = versionOf(spec);
  const takesEffort = !(version <= 45) || (version === 45 && spec.includes('opus'));
  if (effort && thinking_budget && (version >= 47 || !takesEffort))
    throw new InputError(
      `${spec} takes --reasoning-effort or --thinking-budget, not both. Remove one of them.`,
    );
  if (effort && version <= 45 && !BUDGETS[effort])
    throw new InputError(`${spec} does not support --reasoning-effort ${effort}. Use low, medium or high.`);
  const budget_tokens =
    version >= 47 ? undefined : (thinking_budget ?? (effort && version <= 45 && BUDGETS[effort]));
  if (budget_tokens)
    return {
      thinking: { type: 'enabled', budget_tokens },
      ...(effort && takesEffort && { output_config: { effort } }),
    };
  const nearest = effortOf(config) as Effort | undefined;
  return nearest ? { thinking: { type: 'adaptive' }, output_config: { effort: nearest } } : {};
}
