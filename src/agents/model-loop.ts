// A language model works through tools until it reaches its goal or a budget runs out.
import type {
  AvailableTools,
  Conversation,
  Message,
  Model,
  NoReply,
  Reply,
  ToolCall,
} from '../models/model.js';
import { totalUsage } from '../models/usage.js';
import type { Usage } from '../schema/agent.js';
import { ContextWindow } from './context-window.js';
import { type Episode, type StopReason, secondsSince } from './episode.js';
import { PROMPTS } from './prompts.js';
import { budgetLeft, callTool, mustSubmit, type Toolkit } from './tool-calls.js';

export interface ModelTask<E> extends Toolkit<E> {
  system: string;
  brief: string;
  /** Whether old tool output may be dropped. If not, a full context ends the episode. */
  makesRoom?: boolean;
}

/** The turn is added to the transcript even if the request fails. */
async function takeTurn(
  episode: Episode,
  conversation: Conversation,
  messages: Message[],
  offer: AvailableTools,
): Promise<Reply | NoReply> {
  const started = performance.now();
  const errors: string[] = [];
  const billed: Usage[] = [];
  let answer: Reply | NoReply | undefined;
  try {
    answer = await conversation.send(messages, offer, (message, usage) => {
      errors.push(message);
      if (usage) billed.push(usage);
    });
    return answer;
  } finally {
    const reply = typeof answer === 'object' ? answer : undefined;
    if (reply) billed.push(reply.usage);
    episode.transcript.push({
      role: 'assistant',
      text: reply?.text ?? '',
      reasoning: reply?.reasoning ?? null,
      finish_reason: typeof answer === 'object' ? answer.finish : (answer ?? 'error'),
      errors,
      served_model: reply?.model,
      usage: billed.length ? totalUsage(billed) : null,
      seconds: secondsSince(started),
    });
  }
}

async function answerCalls<E extends Episode>(
  episode: E,
  goal: ModelTask<E>,
  calls: ToolCall[],
): Promise<Message[]> {
  if (calls.length === 0) {
    episode.toolCalls++;
    const text = `${PROMPTS.noToolCall} ${budgetLeft(episode, goal)}`;
    episode.transcript.push({ role: 'user', text });
    return [{ role: 'user', text }];
  }
  const messages: Message[] = [];
  for (const call of calls) {
    const { text, is_error } = await callTool(episode, goal, call, messages.length > 0);
    messages.push({ role: 'tool', callId: call.id, text, isError: is_error });
  }
  return messages;
}

export async function runModel<E extends Episode>(
  model: Model,
  episode: E,
  goal: ModelTask<E>,
): Promise<StopReason> {
  episode.transcript.push({ role: 'system', text: goal.system }, { role: 'user', text: goal.brief });
  const conversation = model.start(goal.system);
  const tools = [...goal.tools, goal.submit].map(({ schema }) => schema);
  let messages: Message[] = [{ role: 'user', text: goal.brief }];
  if (mustSubmit(episode)) {
    const warning = { role: 'user', text: budgetLeft(episode, goal) } as const;
    episode.transcript.push(warning);
    messages = [{ role: 'user', text: `${goal.brief}\n\n${warning.text}` }];
  }
  const window = goal.makesRoom ? new ContextWindow(episode) : undefined;
  let isFull = false;
  for (;;) {
    if (episode.stopReason) return episode.stopReason;
    const shortening = window?.makeRoom(isFull);
    if (shortening) conversation.shorten(messages.splice(0), shortening);
    else if (isFull) return 'context_full';
    const only = mustSubmit(episode) ? goal.submit.schema : undefined;
    const reply = await takeTurn(episode, conversation, messages.splice(0), { tools, only });
    if (reply === 'blocked') return reply;
    isFull = reply === 'context_full' || reply.finish === 'context_full';
    if (reply === 'context_full' || (isFull && !window)) continue;
    if (reply.finish === 'refusal') return 'refused';
    if (reply.finish === 'complete' && reply.toolCalls.length === 0 && episode.mayBeDone) return 'finished';
    messages = await answerCalls(episode, goal, reply.toolCalls);
  }
}
