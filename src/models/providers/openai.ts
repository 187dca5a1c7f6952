import type OpenAI from 'openai';
import { InputError } from '../../core/errors.js';
import type { ModelConfig } from '../../core/records.js';
import type { Provider } from './provider.js';

const OPENAI_URL = 'https://api.openai.com/v1';

/** OpenAI's own models, which Azure serves too. Azure's other hosts have other makers' models as well. */
export function isOpenAi({ spec, base_url }: ModelConfig): boolean {
  const { hostname } = new URL(base_url ?? OPENAI_URL);
  if (/(^|\.)api\.openai\.com$|\.openai\.azure\.(com|us)$/.test(hostname)) return true;
  return (
    /\.(services\.ai|cognitiveservices)\.azure\.com$/.test(hostname) &&
    /^openai:(gpt-\d|o\d|codex)/i.test(spec)
  );
}

/** These APIs take no budget of tokens, so one is sent as the effort nearest to it. */
export function effortOf({
  reasoning_effort,
  thinking_budget,
}: ModelConfig): NonNullable<OpenAI.ReasoningEffort> | undefined {
  if (reasoning_effort) return reasoning_effort as NonNullable<OpenAI.ReasoningEffort>;
  if (!thinking_budget) return undefined;
  return thinking_budget <= 2048 ? 'low' : thinking_budget <= 8192 ? 'medium' : 'high';
}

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
        `${config.spec} takes --reasoning-effort or --thinking-budget, not both. Drop one.`,
      );
    return { ...config, api: config.api ?? (isOpenAi(config) ? 'responses' : 'chat') };
  },
};
