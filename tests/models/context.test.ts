import { describe, expect, test, vi } from 'vitest';
import { z } from 'zod';
import { Episode } from '../../src/agents/episode.js';
import { runModel } from '../../src/agents/model-loop.js';
import { defineTool } from '../../src/agents/tools/tool.js';
import { configureModel, openModel, PROVIDERS } from '../../src/models/models.js';
import { APIS, KEY } from '../support/converse.js';
import { type ModelRequest, type ScriptedReply, scriptedModel } from '../support/model-server.js';

const page = defineTool({
  name: 'page',
  description: 'Returns a long text.',
  parameters: z.object({ length: z.int(), code: z.string() }),
  run: (_: Episode, { length }) => 'some words '.repeat(length / 11),
});
const done = defineTool({
  name: 'done',
  description: 'Ends the work.',
  parameters: z.object({}),
  run(episode: Episode) {
    episode.isReached = true;
    return 'done';
  },
});

const historyOf = (request: ModelRequest): string => JSON.stringify(request.input ?? request.messages);
const idsIn = (request: ModelRequest, pattern: RegExp): string[] =>
  [...historyOf(request).matchAll(pattern)].map(([, id]) => String(id));
const CALLS = /(?<!"(?:tool_call_id|tool_use_id)":|"function_call_output","call_id":)"(call-[\d-]+)"/g;
const RESULTS = /(?:"tool_call_id":|"tool_use_id":|"function_call_output","call_id":)"(call-[\d-]+)"/g;

/** The model reads texts of these lengths, on a server that takes a history of `window` characters. */
async function read(
  [provider, api]: [string, string],
  lengths: number[],
  window: number,
  refuse?: (request: ModelRequest) => ScriptedReply | false,
) {
  for (const { keyVariable } of PROVIDERS) vi.stubEnv(keyVariable, KEY);
  let refusals = 0;
  const { baseUrl, requests } = await scriptedModel((request) => {
    if (historyOf(request).length > window) {
      refusals++;
      return { status: 400, message: 'prompt is too long', code: 'context_length_exceeded' };
    }
    const length = lengths[request.answers.length];
    const args = { length, code: 'x = 1\n'.repeat(100) };
    return (
      refuse?.(request) || {
        reasoning: 'I think. '.repeat(40),
        calls: [length ? ['page', args] : ['done', {}]],
      }
    );
  });
  const model = await openModel(configureModel(`${provider}:m`, { api, baseUrl }), null);
  const episode = new Episode({ max_iterations: 40, test_budget: 2 });
  const goal = { system: 'Be brief.', brief: 'Do it.', tools: [page], submit: done, makesRoom: true };
  const end = await runModel(model, episode, goal);
  return { end, episode, refusals, requests, last: requests.at(-1) as ModelRequest };
}

describe.each(APIS)('a full context, with %s and %s', (...api) => {
  test('old output is dropped in a few large steps, and the transcript keeps it', async () => {
    const { end, episode, refusals, last } = await read(api, Array(14).fill(5500), 40_000);
    expect([end, refusals]).toEqual(['solved', 1]);
    expect(episode.contextDrops).toBeGreaterThan(1);
    expect(episode.contextDrops).toBeLessThan(6);
    expect(last.brief).toBe('Do it.');
    expect(last.answers[0]).toMatch(/characters were dropped/);
    expect(last.answers.at(-1)?.length).toBeGreaterThan(5500);
    expect(historyOf(last)).toMatch(/results of your first \d+ tool calls were dropped/);
    expect(historyOf(last).split('x = 1').length).toBeLessThan(800);
    expect(idsIn(last, RESULTS)).toHaveLength(14);
    expect(idsIn(last, CALLS)).toEqual(idsIn(last, RESULTS));
    expect(episode.transcript.filter(({ text }) => text.length > 5500)).toHaveLength(14);
  });

  test('a large context is shortened before the server refuses it', async () => {
    const { end, episode, refusals } = await read(api, Array(9).fill(55_000), 480_000);
    expect([end, refusals, episode.contextDrops]).toEqual(['solved', 0, 1]);
  });

  test('one result that is too long is dropped, and the attempt ends only if nothing is left to drop', async () => {
    expect((await read(api, [22_000], 10_000)).end).toBe('solved');
    expect((await read(api, [22_000], 300)).end).toBe('context_full');
  });
});

test('Anthropic gets the last thinking back, unless it says that the signature is invalid', async () => {
  const thoughts = (request: ModelRequest): number => historyOf(request).split('"signature"').length - 1;
  const isShortened = (request: ModelRequest): boolean => historyOf(request).includes('were dropped');
  const { end, requests } = await read(
    ['anthropic', 'messages'],
    Array(4).fill(5500),
    22_000,
    (request) =>
      isShortened(request) &&
      thoughts(request) > 0 && { status: 400, message: 'Invalid `signature` in `thinking` block' },
  );
  expect(end).toBe('solved');
  expect(requests.filter(isShortened).map(thoughts)).toEqual([1, 0]);
});
