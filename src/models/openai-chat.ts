// Chat Completions, which OpenAI and every compatible server speak.
import OpenAI from 'openai';
import { InfrastructureError, InputError, messageOf } from '../core/errors.js';
import type { Usage } from '../core/records.js';
import type { Conversation, Message, ModelSettings, Reply, ToolCall, ToolSchema } from './model.js';

type History = OpenAI.ChatCompletionMessageParam[];

const OPENAI_URL = 'https://api.openai.com/v1';
const CONTEXT_FULL = /context[_ ](length|window|size)|maximum context|prompt is too long|too many tokens/i;

function samplingOf({ temperature, max_tokens, thinking_budget, base_url }: ModelSettings): object {
  // OpenAI's reasoning models refuse max_tokens, and some compatible servers ignore its successor.
  const limit = base_url === null || base_url === OPENAI_URL ? 'max_completion_tokens' : 'max_tokens';
  return {
    ...(temperature === null ? {} : { temperature }),
    ...(max_tokens === null ? {} : { [limit]: max_tokens }),
    ...(thinking_budget
      ? { reasoning_effort: thinking_budget <= 2048 ? 'low' : thinking_budget <= 8192 ? 'medium' : 'high' }
      : {}),
  };
}

function usageOf(usage: (OpenAI.CompletionUsage & { cost?: unknown }) | undefined): Usage {
  const whole = (value: unknown): number | null =>
    Number.isSafeInteger(value) && Number(value) >= 0 ? Number(value) : null;
  return {
    input_tokens: whole(usage?.prompt_tokens),
    output_tokens: whole(usage?.completion_tokens),
    cached_tokens: whole(usage?.prompt_tokens_details?.cached_tokens),
    reasoning_tokens: whole(usage?.completion_tokens_details?.reasoning_tokens),
    cost: typeof usage?.cost === 'number' ? usage.cost : null,
  };
}

/** Some servers leave out the id, or send the arguments as an object. */
function toolCallsOf(message: OpenAI.ChatCompletionMessage, turn: number): ToolCall[] {
  return (message.tool_calls ?? []).map((call, at) => {
    const { name = '', arguments: given = '' }: { name?: string; arguments?: unknown } =
      'function' in call ? call.function : {};
    return {
      id: call.id || `call_${turn}_${at}`,
      name,
      arguments: typeof given === 'string' ? given : JSON.stringify(given),
    };
  });
}

/** Servers such as vLLM parse the history's arguments, and would refuse every later request. */
function asJson(text: string): string {
  try {
    JSON.parse(text);
    return text;
  } catch {
    return '{}';
  }
}

export class OpenAiChat implements Conversation {
  readonly #client: OpenAI;
  readonly #history: History;
  readonly #key = process.env.OPENAI_API_KEY || 'no-key';

  constructor(
    private readonly settings: ModelSettings,
    system: string,
    private readonly signal?: AbortSignal,
  ) {
    // The SDK backs off between its tries, and honours Retry-After.
    this.#client = new OpenAI({ apiKey: this.#key, baseURL: settings.base_url ?? OPENAI_URL, maxRetries: 3 });
    this.#history = [{ role: 'system', content: system }];
  }

  async send(messages: Message[], tools: ToolSchema[]): Promise<Reply | 'context_full'> {
    for (const message of messages) {
      this.#history.push(
        message.role === 'tool'
          ? { role: 'tool', tool_call_id: message.callId, content: message.text }
          : { role: 'user', content: message.text },
      );
    }
    let completion: OpenAI.ChatCompletion;
    try {
      completion = await this.#client.chat.completions.create(
        {
          model: this.settings.model,
          messages: this.#history,
          tools: tools.map((tool) => ({ type: 'function', function: tool })),
          ...samplingOf(this.settings),
        },
        // A signal of its own, since the SDK leaves a listener on it for each request.
        { signal: this.signal && AbortSignal.any([this.signal]) },
      );
    } catch (error) {
      this.signal?.throwIfAborted();
      const isRefused = error instanceof OpenAI.APIError && [400, 413, 422].includes(error.status);
      if (isRefused && CONTEXT_FULL.test(`${error.code} ${error.message}`)) return 'context_full';
      throw this.#explain(error);
    }
    const message = completion?.choices?.[0]?.message;
    if (!message)
      throw this.#explain(new Error(`its answer holds no message: ${JSON.stringify(completion)}`));
    const toolCalls = toolCallsOf(message, this.#history.length);
    const text = message.content ?? message.refusal ?? '';
    const {
      tool_calls: given,
      annotations: _annotations,
      audio: _audio,
      function_call: _call,
      refusal: _refusal,
      ...reasoning
    } = message;
    const calls = toolCalls.map(({ id, name, arguments: args }, at) => ({
      ...given?.[at],
      id,
      type: 'function' as const,
      function: { name, arguments: asJson(args) },
    }));
    this.#history.push({
      ...reasoning,
      role: 'assistant',
      content: calls.length ? text || null : text,
      ...(calls.length ? { tool_calls: calls } : {}),
    });
    return { text, toolCalls, usage: usageOf(completion.usage) };
  }

  #explain(error: unknown): Error {
    // Providers quote a wrong key back, and this message is stored.
    const said = messageOf(error).replaceAll(this.#key, '[key]').slice(0, 500);
    const where = this.#client.baseURL;
    const status: unknown = error instanceof OpenAI.APIError ? error.status : undefined;
    if (status === 401 || status === 403)
      return new InputError(
        `${where} refused the key: ${said}\nSet OPENAI_API_KEY to a key that it accepts.`,
      );
    if (status === 404) {
      return new InputError(
        `${where} does not serve "${this.settings.model}": ${said}\nCheck the model's name, and --base-url, which usually ends in /v1.`,
      );
    }
    return new InfrastructureError(`The request to ${where} failed: ${said}`);
  }
}
