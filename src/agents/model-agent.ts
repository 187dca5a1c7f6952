// A language model that works through tools until it solves the problem or a budget runs out.
import { InputError } from '../core/errors.js';
import type { Conversation, Message, ToolCall } from '../models/model.js';
import type { Attempt, StopReason } from './attempt.js';
import { writeBrief } from './brief.js';
import { fill, PROMPTS } from './prompts.js';
import type { Tool } from './tools/tool.js';
import { READING_TOOLS, SUBMIT_TOOLS } from './tools/toolset.js';

const mustSubmit = (attempt: Attempt): boolean =>
  attempt.toolCallsLeft === 1 && attempt.submissions.length === 0;
const secondsSince = (start: number): number => (performance.now() - start) / 1000;

function offeredTools(attempt: Attempt): Tool[] {
  return [...(mustSubmit(attempt) ? [] : READING_TOOLS), SUBMIT_TOOLS[attempt.mode]];
}

function budgetLeft(attempt: Attempt): string {
  if (mustSubmit(attempt)) return fill(PROMPTS.mustSubmit, { tool: SUBMIT_TOOLS[attempt.mode].schema.name });
  return fill(PROMPTS.left, { calls: attempt.toolCallsLeft, runs: attempt.testRunsLeft });
}

async function runCall(
  attempt: Attempt,
  call: ToolCall,
  isFirst: boolean,
): Promise<{ text: string; is_error: boolean }> {
  const offered = offeredTools(attempt);
  const tool = offered.find(({ schema }) => schema.name === call.name);
  // Parallel calls each count, but may not use up the last call before the model has been told to submit.
  if (attempt.stopReason || (!isFirst && !tool && mustSubmit(attempt)))
    return { text: PROMPTS.notRun, is_error: true };
  attempt.toolCalls++;
  try {
    if (!tool)
      throw new InputError(
        `There is no tool ${call.name} here. Use ${offered.map(({ schema }) => schema.name).join(', ')}.`,
      );
    return { text: await tool.run(attempt, call.arguments), is_error: false };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { text: `Error: ${error.message}`, is_error: true };
  }
}

async function answer(attempt: Attempt, calls: ToolCall[]): Promise<Message[]> {
  if (calls.length === 0) {
    attempt.toolCalls++;
    const text = `${PROMPTS.noToolCall} ${budgetLeft(attempt)}`;
    attempt.transcript.push({ role: 'user', text });
    return [{ role: 'user', text }];
  }
  const messages: Message[] = [];
  for (const call of calls) {
    const started = performance.now();
    const result = await runCall(attempt, call, messages.length === 0);
    const text = `${result.text}\n\n${budgetLeft(attempt)}`;
    attempt.transcript.push({
      role: 'tool',
      name: call.name,
      arguments: call.arguments,
      ...result,
      text,
      seconds: secondsSince(started),
    });
    messages.push({ role: 'tool', callId: call.id, text });
  }
  return messages;
}

export async function runModelAgent(
  attempt: Attempt,
  start: (system: string) => Conversation,
): Promise<StopReason> {
  const brief = await writeBrief(attempt);
  attempt.transcript.push({ role: 'system', text: PROMPTS.system }, { role: 'user', text: brief });
  const conversation = start(PROMPTS.system);
  let messages: Message[] = [{ role: 'user', text: brief }];
  for (;;) {
    if (attempt.stopReason) return attempt.stopReason;
    const started = performance.now();
    const reply = await conversation.send(
      messages,
      offeredTools(attempt).map(({ schema }) => schema),
    );
    if (reply === 'context_full') return reply;
    attempt.transcript.push({
      role: 'assistant',
      text: reply.text,
      usage: reply.usage,
      seconds: secondsSince(started),
    });
    messages = await answer(attempt, reply.toolCalls);
  }
}
