// Anthropic's Messages API. Replies are streamed, because the SDK otherwise refuses a large token limit.
import Anthropic from '@anthropic-ai/sdk';
import type { Usage } from '../schema/agent.js';
import { dropThinking, shorten } from './anthropic-history.js';
import { ReplyFault } from './faults.js';
import { type Finish, type Message, type OpenExchange, parseArguments, type Reply } from './model.js';
import { thinkingOf } from './providers/claude-thinking.js';
import { clientOptions } from './transport.js';
import { reportedUsage } from './usage.js';

/**
 * We read the stream ourselves. The SDK would complete the JSON of a truncated tool call, and so submit half a
 * function.
 */
interface StreamedMessage {
  blocks: Anthropic.ContentBlock[];
  /** Each tool call's arguments as written, by the block's index. */
  written: Map<number, string>;
  stop: Anthropic.StopReason | null;
  usage: Partial<Anthropic.MessageDeltaUsage>;
  model?: string;
}

const FINISHES: Partial<Record<Anthropic.StopReason, Finish>> = {
  max_tokens: 'length',
  refusal: 'refusal',
  model_context_window_exceeded: 'context_full',
};

function addDelta(
  { blocks, written }: StreamedMessage,
  { index, delta }: Anthropic.RawContentBlockDeltaEvent,
): void {
  const block = blocks[index];
  if (delta.type === 'input_json_delta') written.set(index, (written.get(index) ?? '') + delta.partial_json);
  else if (delta.type === 'text_delta' && block?.type === 'text') block.text += delta.text;
  else if (delta.type === 'thinking_delta' && block?.type === 'thinking') block.thinking += delta.thinking;
  else if (delta.type === 'signature_delta' && block?.type === 'thinking') block.signature = delta.signature;
}

async function readStream(events: AsyncIterable<Anthropic.RawMessageStreamEvent>): Promise<StreamedMessage> {
  const streamed: StreamedMessage = { blocks: [], written: new Map(), stop: null, usage: {} };
  let isWhole = false;
  for await (const event of events) {
    if (event.type === 'message_start') ({ usage: streamed.usage, model: streamed.model } = event.message);
    if (event.type === 'content_block_start') streamed.blocks[event.index] = event.content_block;
    if (event.type === 'content_block_delta') addDelta(streamed, event);
    if (event.type === 'message_delta') {
      streamed.stop = event.delta.stop_reason;
      // These are totals, and null where they have not changed.
      const changed = Object.entries(event.usage).filter(([, value]) => value !== null);
      streamed.usage = { ...streamed.usage, ...Object.fromEntries(changed) };
    }
    isWhole ||= event.type === 'message_stop';
  }
  if (!isWhole) throw new ReplyFault('the stream ended before the reply did');
  return streamed;
}

function usageOf({ usage }: StreamedMessage): Usage {
  const [read, written] = [usage.cache_read_input_tokens ?? 0, usage.cache_creation_input_tokens ?? 0];
  return reportedUsage({
    // Anthropic counts cached tokens apart from the input.
    input_tokens: (usage.input_tokens ?? Number.NaN) + read + written,
    output_tokens: usage.output_tokens,
    cached_tokens: read,
    cache_write_tokens: written,
    reasoning_tokens: usage.output_tokens_details?.thinking_tokens,
  });
}

function replyOf(streamed: StreamedMessage): Reply {
  const { blocks, written, stop } = streamed;
  return {
    text: blocks.flatMap((block) => (block.type === 'text' ? block.text : [])).join('\n'),
    reasoning:
      blocks.flatMap((block) => (block.type === 'thinking' ? block.thinking : [])).join('\n') || null,
    toolCalls: blocks.flatMap((block, at) =>
      block.type === 'tool_use'
        ? { id: block.id, name: block.name, arguments: written.get(at) || JSON.stringify(block.input) }
        : [],
    ),
    finish: (stop && FINISHES[stop]) || 'complete',
    usage: usageOf(streamed),
    model: streamed.model,
  };
}

/** The API refuses blank text, thinking without its signature, and a turn with nothing but thinking. */
function forHistory({ blocks, written }: StreamedMessage): Anthropic.MessageParam[] {
  const content = blocks.flatMap((block, at): Anthropic.ContentBlockParam | [] => {
    if (block.type === 'text') return block.text.trim() ? { type: 'text', text: block.text } : [];
    if (block.type === 'tool_use') {
      const json = written.get(at);
      const input = json ? (parseArguments(json) ?? {}) : block.input;
      return { type: 'tool_use', id: block.id, name: block.name, input };
    }
    return block.type === 'redacted_thinking' || (block.type === 'thinking' && block.signature) ? block : [];
  });
  return content.some(({ type }) => type === 'text' || type === 'tool_use')
    ? [{ role: 'assistant', content }]
    : [];
}

const asBlock = (message: Message): Anthropic.TextBlockParam | Anthropic.ToolResultBlockParam =>
  message.role === 'tool'
    ? { type: 'tool_result', tool_use_id: message.callId, content: message.text, is_error: message.isError }
    : { type: 'text', text: message.text };

export const openExchange: OpenExchange = (connection, system) => {
  const client = new Anthropic(clientOptions(connection));
  const history: Anthropic.MessageParam[] = [];
  let wasShortened = false;
  return {
    add: (messages) => void history.push({ role: 'user', content: messages.map(asBlock) }),
    shorten(how) {
      shorten(history, how);
      wasShortened = true;
    },
    // Thinking blocks are signed together with the list of tools, and a tool cannot be forced while thinking is on. So
    // we send the full list even on the last call, and a message tells the model which tool it may use.
    async request({ tools }, signal) {
      const create = () =>
        client.messages.create(
          {
            ...thinkingOf(connection),
            model: connection.model,
            max_tokens: connection.max_tokens as number,
            system,
            messages: history,
            tools: tools.map(({ name, description, parameters }) => ({
              name,
              description,
              input_schema: { ...parameters, type: 'object' },
            })),
            cache_control: { type: 'ephemeral' },
            stream: true,
          },
          { signal },
        );
      const events = await create().catch((error) => {
        // Some models sign their thinking together with everything before it, which shortening has changed.
        const isStale = wasShortened && error?.status === 400 && /signature|thinking/i.test(error.message);
        if (isStale && dropThinking(history)) return create();
        throw error;
      });
      const streamed = await readStream(events);
      history.push(...forHistory(streamed));
      return replyOf(streamed);
    },
  };
};
