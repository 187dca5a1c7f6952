// OpenAI's Responses API, the only one of its APIs in which a model reasons between tool calls.
import OpenAI from 'openai';
import { toResponseInputItems } from 'openai/lib/responses/ResponseInputItems';
import { omit } from '../core/collections.js';
import { shortHash } from '../core/hash.js';
import type { Usage } from '../schema/agent.js';
import { ReplyFault } from './faults.js';
import type { Message, OpenExchange, Reply, Shortening } from './model.js';
import { effortOf } from './openai-settings.js';
import { clientOptions } from './transport.js';
import { chargeOf, type ReportedCost, reportedUsage } from './usage.js';

type Response = OpenAI.Responses.Response;
type Item = OpenAI.Responses.ResponseInputItem;

function usageOf({ usage }: Response): Usage {
  return reportedUsage({
    ...usage,
    cost: usage && chargeOf(usage as ReportedCost),
    cached_tokens: usage?.input_tokens_details?.cached_tokens,
    cache_write_tokens: usage?.input_tokens_details?.cache_write_tokens,
    reasoning_tokens: usage?.output_tokens_details?.reasoning_tokens,
  });
}

async function finalResponse(events: AsyncIterable<OpenAI.Responses.ResponseStreamEvent>): Promise<Response> {
  let response: Response | undefined;
  for await (const event of events) {
    if (event.type === 'error') throw new ReplyFault(event.message, undefined, event.code);
    if (event.type === 'response.failed') {
      const { error, usage } = event.response;
      const billed = usage ? usageOf(event.response) : undefined;
      throw new ReplyFault(`the reply ended in an error: ${error?.message}`, billed, error?.code);
    }
    if (event.type === 'response.completed' || event.type === 'response.incomplete')
      response = event.response;
  }
  if (!response) throw new ReplyFault('the stream ended before the reply did');
  return response;
}

function replyOf(response: Response): Reply {
  const { output, incomplete_details } = response;
  const parts = output.flatMap((item) => (item.type === 'message' ? item.content : []));
  const thoughts = output.flatMap((item) =>
    item.type === 'reasoning' ? [...(item.summary ?? []), ...(item.content ?? [])] : [],
  );
  const isRefusal =
    incomplete_details?.reason === 'content_filter' || parts.some(({ type }) => type === 'refusal');
  return {
    text: parts.map((part) => (part.type === 'refusal' ? part.refusal : part.text)).join('\n'),
    reasoning: thoughts.map(({ text }) => text).join('\n') || null,
    toolCalls: output.flatMap((item) =>
      item.type === 'function_call' ? { id: item.call_id, name: item.name, arguments: item.arguments } : [],
    ),
    finish: isRefusal ? 'refusal' : response.status === 'incomplete' ? 'length' : 'complete',
    usage: usageOf(response),
    model: response.model,
  };
}

const asItem = (message: Message): Item =>
  message.role === 'tool'
    ? { type: 'function_call_output', call_id: message.callId, output: message.text }
    : { role: 'user', content: message.text };

const isOurs = (item: Item): boolean =>
  item.type === 'function_call_output' || ('role' in item && item.role === 'user');

/** The API refuses an item with an id if the reasoning before it is gone, so an old reply is sent without ids. */
function asOldItem(item: Item, how: Shortening): Item | [] {
  if (item.type === 'reasoning') return [];
  if (item.type === 'function_call') return omit(item, 'id');
  if (item.type !== 'message' || item.role !== 'assistant' || typeof item.content === 'string') return item;
  const text = item.content.map((part) => ('text' in part ? part.text : '')).join('\n');
  return { ...omit(item as OpenAI.Responses.ResponseOutputMessage, 'id', 'status'), content: how.text(text) };
}

function shortened(history: Item[], how: Shortening): Item[] {
  let [calls, results] = [0, 0];
  const lastReplyEnd = history.findLastIndex((item) => !isOurs(item));
  const lastReplyStart = history.findLastIndex((item, at) => at < lastReplyEnd && isOurs(item)) + 1;
  let isOld = false;
  const items = history.flatMap((item, at) => {
    if (isOurs(item)) {
      // All items of one reply are treated alike.
      isOld = calls < how.calls && at + 1 < lastReplyStart;
      if (item.type === 'function_call_output' && results++ < how.calls)
        item.output = how.text(String(item.output));
      return item;
    }
    if (item.type === 'function_call' && calls++ < how.calls) item.arguments = how.arguments(item.arguments);
    return isOld ? asOldItem(item, how) : item;
  });
  const last = items.at(-1) as Item;
  if (last.type === 'function_call_output') last.output = `${last.output}\n\n${how.notice}`;
  else items.push({ role: 'user', content: how.notice });
  return items;
}

export const openExchange: OpenExchange = (connection, system) => {
  const client = new OpenAI(clientOptions(connection));
  let history: Item[] = [];
  const effort = effortOf(connection);
  return {
    add: (messages) => void history.push(...messages.map(asItem)),
    shorten(how) {
      history = shortened(history, how);
    },
    async request({ tools, only }, signal) {
      const events = await client.responses.create(
        {
          model: connection.model,
          instructions: system,
          input: history,
          // The list of tools never changes, so the prompt cache stays valid. Strict schemas would forbid optional
          // fields.
          tools: tools.map((tool) => ({ type: 'function', strict: false, ...tool })),
          tool_choice: only && { type: 'function', name: only.name },
          temperature: connection.temperature ?? undefined,
          max_output_tokens: connection.max_tokens ?? undefined,
          reasoning: effort && { effort },
          // The provider stores nothing. It returns the reasoning encrypted, and we send that back with the history.
          store: false,
          include: effort && ['reasoning.encrypted_content'],
          prompt_cache_key: shortHash('prompt', [system, history[0]]),
          stream: true,
        },
        { signal },
      );
      const response = await finalResponse(events);
      const reply = replyOf(response);
      // The API rejects reasoning that has no item after it. That happens when the token limit cuts a reply, so we drop
      // it.
      const end = response.output.findLastIndex(({ type }) => type !== 'reasoning') + 1;
      history.push(...toResponseInputItems(response.output.slice(0, end)));
      return reply;
    },
  };
};
