// What an agent needs from a model, and what a model needs from its provider's API.
import type { ModelConfig, Usage } from '../schema/agent.js';

export interface ToolSchema {
  name: string;
  description: string;
  parameters: Record<string, unknown>;
}

export interface ToolCall {
  id: string;
  name: string;
  /** The arguments exactly as the model wrote them. They may not be valid JSON. */
  arguments: string;
}

/** Undefined where a call's arguments are not a JSON object. */
export function parseArguments(json: string): object | undefined {
  try {
    const parsed = JSON.parse(json);
    return parsed?.constructor === Object ? parsed : undefined;
  } catch {
    return undefined;
  }
}

export type Message =
  { role: 'user'; text: string } | { role: 'tool'; callId: string; text: string; isError: boolean };

export type Finish = 'complete' | 'length' | 'refusal' | 'context_full';

export interface Reply {
  text: string;
  /** What the provider shows of its reasoning. */
  reasoning: string | null;
  toolCalls: ToolCall[];
  finish: Finish;
  usage: Usage;
  /** The model that the server says has replied. */
  model: string | undefined;
}

/**
 * The provider will not answer, and a retry would not help. `blocked` means that its content policy refused the
 * request.
 */
export type NoReply = 'context_full' | 'blocked';

export interface AvailableTools {
  tools: ToolSchema[];
  /** The one tool that may be called now. */
  only?: ToolSchema | undefined;
}

/** How to make a history shorter. Every call keeps its result, because the APIs refuse a call without one. */
export interface Shortening {
  /** The first this many tool calls are shortened, with their results and the replies that made them. */
  calls: number;
  text(text: string): string;
  /** Takes and returns a JSON object. */
  arguments(json: string): string;
  /** Goes at the end of the last message. Some servers refuse a message from the user after a tool's result. */
  notice: string;
}

/**
 * A conversation with one API. It keeps the history in that API's own format, so that no field that the API needs is
 * lost.
 */
export interface Exchange {
  add(messages: Message[]): void;
  shorten(how: Shortening): void;
  /** Sends one request. A reply is added to the history. After a failure, the history is unchanged. */
  request(offer: AvailableTools, signal: AbortSignal): Promise<Reply>;
}

export interface ModelConnection extends ModelConfig {
  model: string;
  url: string;
  key: string;
}

export type OpenExchange = (connection: ModelConnection, system: string) => Exchange;

/** Called for each request that fails. The provider may still have charged for the request. */
export type OnFailure = (message: string, usage: Usage | undefined) => void;

export interface Conversation {
  /**
   * Throws InputError if no request can succeed, as with a wrong key. Throws InfrastructureError if only this request
   * failed.
   */
  send(messages: Message[], offer: AvailableTools, onFailure: OnFailure): Promise<Reply | NoReply>;
  /** Adds the messages without sending them, and then shortens the history. */
  shorten(messages: Message[], how: Shortening): void;
}

export interface Model {
  start(system: string): Conversation;
}
