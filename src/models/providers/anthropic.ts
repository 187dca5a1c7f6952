import { InputError } from '../../core/errors.js';
import { thinkingOf } from './claude-thinking.js';
import type { Provider } from './provider.js';

/**
 * The API has no default for max_tokens. Our default leaves this many tokens for the reply, after the thinking budget.
 */
const REPLY_TOKENS = 32_000;
const LEAST_BUDGET = 1024;

export const anthropic: Provider = {
  name: 'anthropic',
  title: 'Anthropic',
  url: 'https://api.anthropic.com',
  keyVariable: 'ANTHROPIC_API_KEY',
  urlVariable: 'ANTHROPIC_BASE_URL',
  efforts: ['low', 'medium', 'high', 'xhigh', 'max'],
  apis: { messages: () => import('../anthropic-messages.js') },
  settle(config) {
    const { spec, temperature, base_url } = config;
    const { thinking } = thinkingOf(config);
    const thinking_budget = thinking?.type === 'enabled' ? thinking.budget_tokens : null;
    const max_tokens = config.max_tokens ?? REPLY_TOKENS + (thinking_budget ?? 0);
    if (temperature !== null)
      throw new InputError(`Anthropic's API takes no temperature. Run ${spec} without --temperature.`);
    if (thinking_budget && (thinking_budget < LEAST_BUDGET || thinking_budget >= max_tokens)) {
      throw new InputError(
        `For ${spec}, the thinking budget must be at least ${LEAST_BUDGET} and less than --max-tokens, and it is ${thinking_budget}.`,
      );
    }
    // The SDK adds /v1 itself.
    return { ...config, api: 'messages', max_tokens, base_url: base_url?.replace(/\/v1$/, '') ?? null };
  },
};
