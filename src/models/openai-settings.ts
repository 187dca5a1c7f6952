// What both of OpenAI's APIs need to know of a configuration.
import type OpenAI from 'openai';
import type { ModelConfig } from '../schema/agent.js';

export const OPENAI_URL = 'https://api.openai.com/v1';

/** Whether this is an OpenAI model, at OpenAI or at Azure. Some Azure hosts also serve models from other companies. */
export function isOpenAi({ spec, base_url }: ModelConfig): boolean {
  const { hostname } = new URL(base_url ?? OPENAI_URL);
  if (/(^|\.)api\.openai\.com$|\.openai\.azure\.(com|us)$/.test(hostname)) return true;
  return (
    /\.(services\.ai|cognitiveservices)\.azure\.com$/.test(hostname) &&
    /^openai:(gpt-\d|o\d|codex)/i.test(spec)
  );
}

/** These APIs do not accept a thinking budget, so a budget is converted to the nearest reasoning effort. */
export function effortOf({
  reasoning_effort,
  thinking_budget,
}: ModelConfig): NonNullable<OpenAI.ReasoningEffort> | undefined {
  if (reasoning_effort) return reasoning_effort as NonNullable<OpenAI.ReasoningEffort>;
  if (!thinking_budget) return undefined;
  return thinking_budget <= 2048 ? 'low' : thinking_budget <= 8192 ? 'medium' : 'high';
}
