// The real loop and a real SDK, against a scripted server on loopback.
import { vi } from 'vitest';
import { z } from 'zod';
import { Episode, type Turn } from '../../src/agents/episode.js';
import { runModel } from '../../src/agents/model-loop.js';
import { defineTool } from '../../src/agents/tools/tool.js';
import { configureModel, type ModelOptions, openModel, PROVIDERS } from '../../src/models/models.js';
import { type Call, type ScriptedReply, scriptedModel } from './model-server.js';

export const KEY = 'dummy-key-for-tests';
const PRICE = { input: 2, output: 10, cached_input: 0.5 };
export const DONE: Call[] = [['done', {}]];
export const ECHO: Call = ['echo', { text: 'hello' }];

const echo = defineTool({
  name: 'echo',
  description: 'Says it back.',
  parameters: z.object({ text: z.string() }),
  run: (_: Episode, { text }) => `echo ${text}`,
});
const done = defineTool({
  name: 'done',
  description: 'Ends the work.',
  parameters: z.object({}),
  run(episode: Episode) {
    episode.testRuns++;
    episode.isReached = true;
    return 'done';
  },
});

/** The replies answer the requests in order, and the last one answers all that follow. */
export async function converse(
  [provider, api]: [string, string],
  replies: (ScriptedReply | Promise<ScriptedReply>)[],
  options: ModelOptions & { calls?: number; model?: string; signal?: AbortSignal } = {},
) {
  for (const { keyVariable } of PROVIDERS) vi.stubEnv(keyVariable, KEY);
  const { baseUrl, requests } = await scriptedModel(
    () => replies[Math.min(requests.length, replies.length) - 1],
  );
  const model = await openModel(
    configureModel(`${provider}:${options.model ?? 'm'}`, { ...options, api, baseUrl }),
    PRICE,
    options.signal,
  );
  const episode = new Episode({ max_iterations: options.calls ?? 8, test_budget: 2 });
  const goal = { system: 'Be brief.', brief: 'Do it.', tools: [echo], submit: done };
  const end = await runModel(model, episode, goal).catch((error: Error) => error);
  const turns = episode.transcript.filter((entry): entry is Turn => entry.role === 'assistant');
  return { end, episode, turns, requests };
}

export const APIS = PROVIDERS.flatMap(({ name, apis }) =>
  Object.keys(apis).map((api): [string, string] => [name, api]),
);
