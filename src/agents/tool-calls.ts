// Runs an agent's tool calls against its budget.
import { InputError } from '../core/errors.js';
import type { ToolCall } from '../models/model.js';
import { type Episode, secondsSince, type ToolUse } from './episode.js';
import { fill, LONG_WORK_PROMPTS, PROMPTS } from './prompts.js';
import type { Tool } from './tools/tool.js';
import { DANGEROUS_TOOLS } from './tools/toolset.js';

export interface Toolkit<E> {
  tools: Tool<E>[];
  /** The tool that spends a test run. If there is unsubmitted work before the last call, only this tool is offered. */
  submit: Tool<E>;
}

export const mustSubmit = (episode: Episode): boolean =>
  episode.toolCallsLeft === 1 && episode.hasUnsubmittedWork;

export function budgetLeft<E extends Episode>(episode: E, { submit }: Toolkit<E>): string {
  if (mustSubmit(episode))
    return fill((episode.testRuns === 0 ? PROMPTS : LONG_WORK_PROMPTS).mustSubmit, {
      tool: submit.schema.name,
    });
  return fill(PROMPTS.left, { calls: episode.toolCallsLeft, runs: episode.testRunsLeft });
}

/**
 * `isParallel` is true for each call after the first in one reply. Such a call counts against the budget, but it cannot
 * waste the last call before the agent has been warned to submit.
 */
export async function callTool<E extends Episode>(
  episode: E,
  kit: Toolkit<E>,
  call: Omit<ToolCall, 'id'>,
  isParallel = false,
): Promise<ToolUse> {
  const started = performance.now();
  const offered = mustSubmit(episode) ? [kit.submit] : [...kit.tools, kit.submit];
  const tool = offered.find(({ schema }) => schema.name === call.name);
  const isCounted = !episode.stopReason && !(isParallel && !tool && mustSubmit(episode));
  let result: { text: string; is_error: boolean } = { text: PROMPTS.notRun, is_error: true };
  if (isCounted) {
    episode.toolCalls++;
    try {
      const names = offered.map(({ schema }) => schema.name).join(', ');
      if (!tool) throw new InputError(`There is no tool ${call.name} here. Use ${names}.`);
      result = { text: await tool.run(episode, call.arguments), is_error: false };
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      result = { text: `Error: ${error.message}`, is_error: true };
    }
  }
  const use: ToolUse = {
    role: 'tool',
    name: call.name,
    arguments: call.arguments,
    text: `${result.text}\n\n${budgetLeft(episode, kit)}`,
    is_error: result.is_error,
    is_counted: isCounted,
    is_dangerous: tool?.dangerous ?? DANGEROUS_TOOLS.includes(call.name),
    seconds: secondsSince(started),
  };
  episode.transcript.push(use);
  return use;
}
