import { InputError } from '../../core/errors.js';
import { isOpenAi, OPENAI_URL } from '../openai-settings.js';
import type { Provider } from './provider.js';

export const openai: Provider = {
  name: 'openai',
  title: 'OpenAI',
  url: OPENAI_URL,
  keyVariable: 'OPENAI_API_KEY',
  urlVariable: 'OPENAI_BASE_URL',
  efforts: ['none', 'minimal', 'low', 'medium', 'high', 'xhigh', 'max'],
  apis: {
    responses: () => import('../openai-responses.js'),
    chat: () => import('../openai-chat.js'),
  },
  settle(config) {
    if (config.reasoning_effort && config.thinking_budget)
      throw new InputError(
        `${config.spec} takes --reasoning-effort or --thinking-budget, not both. Remove one of them.`,
      );
    return { ...config, api: config.api ?? (isOpenAi(config) ? 'responses' : 'chat') };
  },
};
