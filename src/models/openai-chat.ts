// Chat Completions, which every compatible server speaks.
import OpenAI from 'openai';
import type { Usage } from '../core/records.js';
import { ReplyFault } from './faults.js';
import type { Connection, Finish, Message, OpenExchange, ToolCall } from './model.js';
import { effortOf, OPENAI_URL } from './providers/openai.js';
import { clientOptions } from './transport.js';
import { reportedUsage } from './usage.js';

/** What compatible servers add to OpenAI's types, or leave out of them. */
type Failure = { message?: string; code?: unknown } | string;
type Said = OpenAI.ChatCompletionMessage & { reasoning?: unknown; reasoning_content?: unknown };
interface Completion {
  error?: Failure | null;
  choices?: { message?: Said; finish_reason?: string | null; error?: Failure | null }[];
  usage?: OpenAI.CompletionUsage & { cost?: unknown };
}

function samplingOf(connection: Connection): object {
  const { temperature, max_tokens, url } = connection;
  // OpenAI's reasoning models refuse max_tokens, and some compatible servers ignore its successor.
  const limit = url === OPENAI_URL ? 'max_completion_tokens' : 'max_tokens';
  return {
    temperature: temperature ?? undefined,
    [limit]: max_tokens ?? undefined,
    reasoning_effort: effortOf(connection),
  };
}

function usageOf(usage: Completion['usage']): Usage {
  // Some endpoints leave reasoning out of completion_tokens, and have it in the total.
  const rest = Number(usage?.total_tokens) - (usage?.prompt_tokens ?? Number.NaN);
  return reportedUsage({
    input_tokens: usage?.prompt_tokens,
    output_tokens: rest > (usage?.completion_tokens ?? Number.NaN) ? rest : usage?.completion_tokens,
    cached_tokens: usage?.prompt_tokens_details?.cached_tokens,
    cache_write_tokens: usage?.prompt_tokens_details?.cache_write_tokens,
    reasoning_tokens: usage?.completion_tokens_details?.reasoning_tokens,
    cost: usage?.cost,
  });
}

/** Some servers leave out the id or the function, or send the arguments as an object. */
function toolCallsOf(message: Said, turn: number): ToolCall[] {
  const calls: ({ id?: string; function?: { name?: unknown; arguments?: unknown } | null } | null)[] =
    Array.isArray(message.tool_calls) ? message.tool_calls : [];
  return calls.map((call, at) => {
    const given = call?.function?.arguments ?? '';
    return {
      id: call?.id || `call_${turn}_${at}`,
      name: String(call?.function?.name || 'unnamed'),
      arguments: typeof given === 'string' ? given : JSON.stringify(given),
    };
  });
}

/** Servers such as vLLM parse the history's arguments, and would refuse every later request. */
function asJsonObject(text: string): string {
  try {
    return JSON.parse(text)?.constructor === Object ? text : '{}';
  } catch {
    return '{}';
  }
}

/** Some servers send a list of parts. */
function textOf({ content, refusal }: Said): string {
  const given: unknown = content || refusal || '';
  return Array.isArray(given) ? given.map((part) => part?.text ?? '').join('') : String(given);
}

function readCompletion(completion: Completion | null): { message: Said; finish: Finish } {
  const choice = completion?.choices?.[0];
  const failure = completion?.error ?? choice?.error;
  if (failure || choice?.finish_reason === 'error' || choice?.finish_reason === 'abort') {
    const { message = 'it gave no cause', code = undefined } =
      typeof failure === 'string' ? { message: failure } : (failure ?? {});
    const usage = completion?.usage && usageOf(completion.usage);
    throw new ReplyFault(`the reply ended in an error: ${message}`, usage, code);
  }
  if (!choice?.message) throw new ReplyFault(`its answer holds no message: ${JSON.stringify(completion)}`);
  const isRefusal = choice.message.refusal || choice.finish_reason === 'content_filter';
  return {
    message: choice.message,
    finish: isRefusal ? 'refusal' : choice.finish_reason === 'length' ? 'length' : 'complete',
  };
}

/** Fields of the server's own, which hold its reasoning and signatures, go back as they came. */
function remembered(message: Said, toolCalls: ToolCall[]): OpenAI.ChatCompletionAssistantMessageParam {
  const { tool_calls: given, annotations: _a, audio: _b, function_call: _c, refusal: _d, ...own } = message;
  const calls = toolCalls.map(({ id, name, arguments: args }, at) => ({
    ...given?.[at],
    id,
    type: 'function' as const,
    function: { name, arguments: asJsonObject(args) },
  }));
  const text = textOf(message);
  return calls.length
    ? { ...own, role: 'assistant', content: text || null, tool_calls: calls }
    : { ...own, role: 'assistant', content: text };
}

const asParam = (message: Message): OpenAI.ChatCompletionMessageParam =>
  message.role === 'tool'
    ? { role: 'tool', tool_call_id: message.callId, content: message.text }
    : { role: 'user', content: message.text };

export const openExchange: OpenExchange = (connection, system) => {
  const client = new OpenAI(clientOptions(connection));
  const history: OpenAI.ChatCompletionMessageParam[] = [{ role: 'system', content: system }];
  return {
    add: (messages) => void history.push(...messages.map(asParam)),
    async request({ tools, only }, signal) {
      const completion: Completion | null = await client.chat.completions.create(
        {
          model: connection.model,
          messages: history,
          // Not every server knows tool_choice.
          tools: (only ? [only] : tools).map((tool) => ({ type: 'function', function: tool })),
          ...samplingOf(connection),
        },
        { signal },
      );
      const { message, finish } = readCompletion(completion);
      const toolCalls = toolCallsOf(message, history.length);
      const reasoning = message.reasoning_content ?? message.reasoning;
      history.push(remembered(message, toolCalls));
      return {
        text: textOf(message),
        reasoning: typeof reasoning === 'string' && reasoning ? reasoning : null,
        toolCalls,
        finish,
        usage: usageOf(completion.usage),
      };
    },
  };
};
