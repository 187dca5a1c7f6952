// The Chat Completions API, which every OpenAI-compatible server supports.
import OpenAI from 'openai';
import type { Usage } from '../schema/agent.js';
import { ReplyFault } from './faults.js';
import {
  type Finish,
  type Message,
  type ModelConnection,
  type OpenExchange,
  parseArguments,
  type Shortening,
  type ToolCall,
} from './model.js';
import { effortOf, isOpenAi } from './openai-settings.js';
import { clientOptions } from './transport.js';
import { PromptSize } from './truncation.js';
import { chargeOf, type ReportedCost, reportedUsage } from './usage.js';

/** What compatible servers add to OpenAI's types, or leave out of them. */
type StreamFailure = { message?: string; code?: unknown } | string;
type AssistantMessage = OpenAI.ChatCompletionMessage & { reasoning?: unknown; reasoning_content?: unknown };
interface Completion {
  error?: StreamFailure | null;
  choices?: { message?: AssistantMessage; finish_reason?: string | null; error?: StreamFailure | null }[];
  usage?: OpenAI.CompletionUsage &
    ReportedCost & { cached_tokens?: unknown; prompt_cache_hit_tokens?: unknown };
  model?: unknown;
  /** OpenRouter may choose a different provider for each request, and providers count tokens differently. */
  provider?: unknown;
}

function samplingOf(connection: ModelConnection): object {
  const { temperature, max_tokens } = connection;
  // OpenAI's reasoning models refuse max_tokens, and some compatible servers ignore max_completion_tokens.
  const limit = isOpenAi(connection) ? 'max_completion_tokens' : 'max_tokens';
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
    // Moonshot reports `cached_tokens`, and DeepSeek reports `prompt_cache_hit_tokens`.
    cached_tokens:
      (usage?.prompt_tokens_details?.cached_tokens ||
        (usage?.cached_tokens ?? usage?.prompt_cache_hit_tokens)) ??
      usage?.prompt_tokens_details?.cached_tokens,
    cache_write_tokens: usage?.prompt_tokens_details?.cache_write_tokens,
    reasoning_tokens: usage?.completion_tokens_details?.reasoning_tokens,
    cost: usage && chargeOf(usage),
  });
}

/** Some servers leave out the id or the function, or send the arguments as an object. */
function toolCallsOf(message: AssistantMessage, turn: number): ToolCall[] {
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

/** Servers such as vLLM parse the arguments in the history. Invalid JSON there would make every later request fail. */
const asJsonObject = (text: string): string => (parseArguments(text) ? text : '{}');

/** Some servers send a list of parts. */
function textOf({ content, refusal }: AssistantMessage): string {
  const given: unknown = content || refusal || '';
  return Array.isArray(given) ? given.map((part) => part?.text ?? '').join('') : String(given);
}

/** Finish reasons that mean that the server failed during the reply. The last two come from DeepSeek. */
const OUTAGES = ['error', 'abort', 'network_error', 'aborted', 'insufficient_system_resource'];
const FINISHES: Record<string, Finish> = {
  length: 'length',
  content_filter: 'refusal',
  model_length: 'context_full',
  model_context_window_exceeded: 'context_full',
};

function readCompletion(completion: Completion | null): { message: AssistantMessage; finish: Finish } {
  const choice = completion?.choices?.[0];
  const failure = completion?.error ?? choice?.error;
  // Gemini adds its cause after a colon.
  const [reason = ''] = String(choice?.finish_reason).split(':');
  if (failure || OUTAGES.includes(reason)) {
    const { message = `its finish_reason is ${reason}`, code = undefined } =
      typeof failure === 'string' ? { message: failure } : (failure ?? {});
    const usage = completion?.usage && usageOf(completion.usage);
    throw new ReplyFault(`the reply ended in an error: ${message}`, usage, code);
  }
  // Gemini sends no message where its filter has taken out a reply or a malformed call.
  const message =
    choice?.message ?? (reason.endsWith('_filter') ? ({ role: 'assistant' } as AssistantMessage) : undefined);
  if (!message) throw new ReplyFault(`its answer holds no message: ${JSON.stringify(completion)}`);
  return { message, finish: message.refusal ? 'refusal' : (FINISHES[reason] ?? 'complete') };
}

/** Server-specific fields, such as reasoning and signatures, are sent back unchanged. */
function forHistory(
  message: AssistantMessage,
  toolCalls: ToolCall[],
): OpenAI.ChatCompletionAssistantMessageParam {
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

/** Some servers refuse a tool call that has lost its reasoning field or its signature, so those stay. */
function shortenReply(reply: AssistantMessage & { reasoning_details?: unknown }, how: Shortening): void {
  for (const field of ['content', 'reasoning', 'reasoning_content'] as const) {
    const text = reply[field];
    if (typeof text === 'string') reply[field] = how.text(text);
  }
  if (Array.isArray(reply.reasoning_details))
    reply.reasoning_details = reply.reasoning_details.filter((part) => part?.type === 'reasoning.encrypted');
}

function shorten(history: OpenAI.ChatCompletionMessageParam[], how: Shortening): void {
  let [calls, results] = [0, 0];
  const lastReply = history.findLast(({ role }) => role === 'assistant');
  for (const message of history) {
    if (message.role === 'tool' && results++ < how.calls) message.content = how.text(String(message.content));
    if (message.role !== 'assistant' || calls >= how.calls) continue;
    if (message !== lastReply) shortenReply(message as AssistantMessage, how);
    for (const call of message.tool_calls ?? [])
      if (calls++ < how.calls && call.type === 'function')
        call.function.arguments = how.arguments(call.function.arguments);
  }
  const last = history.at(-1) as OpenAI.ChatCompletionMessageParam;
  last.content = `${last.content}\n\n${how.notice}`;
}

export const openExchange: OpenExchange = (connection, system) => {
  const client = new OpenAI(clientOptions(connection));
  const history: OpenAI.ChatCompletionMessageParam[] = [{ role: 'system', content: system }];
  let size = new PromptSize();
  size.add(system);
  return {
    add(messages) {
      history.push(...messages.map(asParam));
      for (const { text } of messages) size.add(text);
    },
    shorten(how) {
      shorten(history, how);
      // The next prompt has fewer tokens than the last, which must not look as if the server had cut it.
      size = new PromptSize();
      for (const { role, content } of history) if (role !== 'assistant') size.add(String(content));
    },
    async request({ tools, only }, signal) {
      const completion: Completion | null = await client.chat.completions.create(
        {
          model: connection.model,
          messages: history,
          // We shorten the list of tools because some servers do not support tool_choice.
          tools: (only ? [only] : tools).map((tool) => ({ type: 'function', function: tool })),
          ...samplingOf(connection),
        },
        { signal },
      );
      const { message, finish } = readCompletion(completion);
      const toolCalls = toolCallsOf(message, history.length);
      const reasoning = message.reasoning_content ?? message.reasoning;
      const usage = usageOf(completion.usage);
      if (!completion.provider && size.wasCut(usage.input_tokens, JSON.stringify(tools), !only)) {
        const said = `the server cut the prompt to ${usage.input_tokens} tokens. For Ollama, raise OLLAMA_CONTEXT_LENGTH`;
        throw new ReplyFault(said, usage, 'context_length_exceeded');
      }
      history.push(forHistory(message, toolCalls));
      size.add(toolCalls.map((call) => asJsonObject(call.arguments)).join(''));
      if (reasoning || textOf(message).includes('</think>')) size.addReasoning();
      return {
        text: textOf(message),
        reasoning: typeof reasoning === 'string' && reasoning ? reasoning : null,
        toolCalls,
        finish,
        usage,
        model: typeof completion.model === 'string' ? completion.model : undefined,
      };
    },
  };
};
