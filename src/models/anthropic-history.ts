// Shortens a history in the format of Anthropic's Messages API.
import type Anthropic from '@anthropic-ai/sdk';
import type { Shortening } from './model.js';

type History = Anthropic.MessageParam[];

const blocksOf = ({ content }: Anthropic.MessageParam): Anthropic.ContentBlockParam[] =>
  typeof content === 'string' ? [] : content;

/** Thinking is signed, so it can be left out but not changed. Returns whether there was any. */
export function dropThinking(history: History): boolean {
  const before = history.flatMap(blocksOf).length;
  for (const message of history)
    message.content = blocksOf(message).filter(
      ({ type }) => type !== 'thinking' && type !== 'redacted_thinking',
    );
  return history.flatMap(blocksOf).length < before;
}

export function shorten(history: History, how: Shortening): void {
  // The API wants the thinking of the last reply back with the results of its calls.
  dropThinking(
    history.slice(
      0,
      Math.max(
        0,
        history.findLastIndex(({ role }) => role === 'assistant'),
      ),
    ),
  );
  let [calls, results] = [0, 0];
  for (const message of history) {
    for (const block of blocksOf(message)) {
      if (block.type === 'text' && message.role === 'assistant' && calls < how.calls)
        block.text = how.text(block.text);
      if (block.type === 'tool_use' && calls++ < how.calls)
        block.input = JSON.parse(how.arguments(JSON.stringify(block.input)));
      if (block.type === 'tool_result' && results++ < how.calls)
        block.content = how.text(String(block.content));
    }
  }
  const last = history.flatMap(blocksOf).at(-1);
  if (last?.type === 'tool_result') last.content = `${last.content}\n\n${how.notice}`;
  else if (last?.type === 'text') last.text = `${last.text}\n\n${how.notice}`;
}
