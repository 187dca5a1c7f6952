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
  /** As the model wrote them, which may not be JSON. */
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

/** The provider will not answer, and another try would change nothing. `blocked` is by its content policy. */
export type NoReply = 'context_full' | 'blocked';

export interface AvailableTools {
  tools: ToolSchema[];
  /** The one tool that may be called now. */
  only?: ToolSchema | undefined;
}

/** One API's side of a conversation. It keeps the history in its own form, so that nothing it wants back is lost. */
export interface Exchange {
  add(messages: Message[]): void;
  /** One request. A reply joins the history, and a failure leaves it as it was. */
  request(offer: AvailableTools, signal: AbortSignal): Promise<Reply>;
}

export interface ModelConnection extends ModelConfig {
  model: string;
  url: string;
  key: string;
}

export type OpenExchange = (connection: ModelConnection, system: string) => Exchange;

/** A request that failed. It may still have been billed. */
export type OnFailure = (message: string, usage: Usage | undefined) => void;

export interface Conversation {
  /** Throws InputError where no request can succeed, and InfrastructureError where this one did not. */
  send(messages: Message[], offer: AvailableTools, onFailure: OnFailure): Promise<Reply | NoReply>;
}

export interface Model {
  start(system: string): Conversation;
}
