// What an agent needs from a provider.
import type { AgentConfig, Usage } from '../core/records.js';

export interface ToolSchema {
  name: string;
  description: string;
  parameters: Record<string, unknown>;
}

export interface ToolCall {
  id: string;
  name: string;
  /** As the model wrote them, which may not be JSON. */
  arguments: string;
}

export type Message = { role: 'user'; text: string } | { role: 'tool'; callId: string; text: string };

export interface Reply {
  text: string;
  toolCalls: ToolCall[];
  usage: Usage;
}

/** It keeps the history in its provider's own form, so nothing that the provider wants back is lost. */
export interface Conversation {
  /** Throws InputError where no request can succeed, and InfrastructureError where this one did not. */
  send(messages: Message[], tools: ToolSchema[]): Promise<Reply | 'context_full'>;
}

export interface ModelSettings
  extends Pick<AgentConfig, 'temperature' | 'max_tokens' | 'thinking_budget' | 'base_url'> {
  model: string;
}

/** A total is unknown if any part of it is. */
export function totalUsage(parts: Usage[]): Usage {
  const total = (field: keyof Usage): number | null =>
    parts.length === 0
      ? null
      : parts.reduce<number | null>(
          (sum, part) => (sum === null || part[field] === null ? null : sum + part[field]),
          0,
        );
  return {
    input_tokens: total('input_tokens'),
    output_tokens: total('output_tokens'),
    cached_tokens: total('cached_tokens'),
    reasoning_tokens: total('reasoning_tokens'),
    cost: total('cost'),
  };
}
