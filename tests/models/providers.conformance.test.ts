// What each provider really says, from its documentation and from its users' reports.
import { describe, expect, test } from 'vitest';
import type { ModelOptions } from '../../src/models/models.js';
import { APIS, converse, DONE, ECHO } from '../support/converse.js';
import type { Call, ScriptedReply } from '../support/model-server.js';

describe("other providers' words", () => {
  const CHAT: [string, string] = ['openai', 'chat'];
  const nested = (status: number, message: string, more = {}) => ({
    status,
    body: { error: { message, ...more } },
  });
  const gemini = (status: number, message: string, details?: object[]) => ({
    status,
    body: [{ error: { code: status, message, details } }],
  });
  const saying = (usage: object, choice: object = { message: { content: 'Hi' } }) => ({
    json: { choices: [choice], usage },
  });

  test.each<[string, ScriptedReply]>([
    ['Gemini', gemini(400, 'The input token count (9) exceeds the maximum number of tokens allowed (8).')],
    ['Moonshot', nested(400, 'Invalid request: Your request exceeded model token limit: 8')],
    [
      'xAI',
      { status: 400, body: { code: 'invalid-argument', error: "This model's maximum prompt length is 8" } },
    ],
    [
      'Together',
      nested(403, 'Input token count + `max_tokens` parameter must be less than the context length'),
    ],
    [
      'TGI',
      {
        status: 422,
        body: { error: 'Input validation error: `inputs` tokens + `max_new_tokens` must be <= 8' },
      },
    ],
    ['vLLM', nested(400, 'The decoder prompt (length 9) is longer than the maximum model length of 8.')],
    [
      'SGLang',
      {
        status: 400,
        body: {
          object: 'error',
          message: 'Input length (9 tokens) exceeds the maximum allowed length (8 tokens).',
        },
      },
    ],
  ])("%s's full context is the model's own, and its message is kept", async (_name, reply) => {
    const { end, turns } = await converse(CHAT, [[ECHO], reply]);
    expect([end, turns[1].errors]).toEqual(['context_full', [expect.stringMatching(/^4\d\d \w.{30}/)]]);
  });

  test("a request that is larger than a minute's allowance is no full context", async () => {
    const reply = nested(413, 'Request too large on tokens per minute (TPM). Too many tokens', {
      code: 'rate_limit_exceeded',
    });
    expect((await converse(CHAT, [[ECHO], reply])).end).toMatchObject({ name: 'InfrastructureError' });
  });

  test.each([
    nested(400, 'The content filtering service timed out.', { code: 'content_filter_error' }),
    nested(400, 'Messages must alternate.', { code: 'invalid_prompt' }),
    nested(400, 'tool_calls[0].id exceeds the maximum allowed length of 40'),
  ])("%j is not the model's failure", async (reply) => {
    expect((await converse(CHAT, [[ECHO], reply])).end).toMatchObject({ name: 'InfrastructureError' });
  });

  test("Gemini's retryDelay is waited for", async () => {
    const { end, turns } = await converse(CHAT, [
      gemini(429, 'Check your plan and billing.', [{ retryDelay: '1.2s' }]),
      DONE,
    ]);
    expect([end, turns[0].seconds > 1.19]).toEqual(['solved', true]);
  });

  test.each<[string, number[], string]>([
    ['falls', [3000, 1500], 'context_full'],
    ['stays at the limit', [4096, 4096], 'context_full'],
    ['grows', [3000, 3020], 'solved'],
  ])('a count of input tokens that %s', async (_name, counts, expected) => {
    const long: Call = ['echo', { text: 'some words '.repeat(600) }];
    const replies = counts.map((prompt_tokens) => saying({ prompt_tokens, completion_tokens: 1 }));
    const { end, episode } = await converse(CHAT, [[long], ...replies, DONE]);
    expect(end).toBe(expected);
    expect(episode.usage?.input_tokens).toBeGreaterThan(counts[0] + counts[1]);
  });

  test.each([
    [{ cost: 0, is_byok: true, cost_details: { upstream_inference_cost: 0.5 } }, 0.5],
    [{ cost: 0.025, is_byok: true, cost_details: { upstream_inference_cost: 0.5 } }, 0.525],
    [{ cost: 0.5, is_byok: false, cost_details: { upstream_inference_cost: 0.5 } }, 0.5],
    [{ cost: 0, is_byok: true }, 2],
    [{ cached_tokens: 1e6 }, 0.5],
    [{ prompt_cache_hit_tokens: 1e6 }, 0.5],
    [{ cost_in_usd_ticks: 3e9 }, 0.3],
  ])('the usage %j costs %d', async (usage, cost) => {
    const { turns } = await converse(CHAT, [
      saying({ prompt_tokens: 1e6, completion_tokens: 0, ...usage }),
      DONE,
    ]);
    expect(turns[0].usage?.cost).toBeCloseTo(cost, 12);
  });

  test("DeepSeek's lack of resources costs the model nothing", async () => {
    const reply = saying({}, { message: { content: '' }, finish_reason: 'insufficient_system_resource' });
    const { episode, turns } = await converse(CHAT, [reply, DONE]);
    expect([episode.toolCalls, turns[0].errors]).toEqual([
      1,
      [expect.stringContaining('insufficient_system_resource')],
    ]);
  });

  test.each(
    APIS.flatMap((api) =>
      [
        nested(400, 'Your prompt was flagged.', { code: 'invalid_prompt' }),
        nested(400, 'Output blocked by content filtering policy'),
        nested(403, 'Content violates usage guidelines.'),
      ].map((reply) => [api, reply] as const),
    ),
  )('%j ends the attempt as blocked by %j', async (api, reply) => {
    const { end, requests } = await converse(api, [reply]);
    expect([end, requests.length]).toEqual(['blocked', 1]);
  });

  test.each(
    APIS.flatMap((api) =>
      [
        nested(400, 'You have reached your specified API usage limits.'),
        nested(429, 'Too much.', { code: 'project_spend_limit_exceeded' }),
        nested(403, 'Key limit exceeded (total limit)'),
        gemini(429, 'Quota.', [
          { violations: [{ quotaId: 'GenerateRequestsPerDayPerProject' }] },
          { retryDelay: '0s' },
        ]),
      ].map((reply) => [api, reply] as const),
    ),
  )('%j stops the command at the cap in %j', async (api, reply) => {
    const { end, requests } = await converse(api, [reply]);
    expect([end, requests.length]).toMatchObject([
      { name: 'InputError', message: expect.stringContaining('spending cap') },
      1,
    ]);
  });

  test.each<[string, ModelOptions, object]>([
    [
      'claude-haiku-4-5-20251001',
      { reasoningEffort: 'medium' },
      { thinking: { type: 'enabled', budget_tokens: 8192 } },
    ],
    [
      'claude-sonnet-4-20250514',
      { reasoningEffort: 'low' },
      { thinking: { type: 'enabled', budget_tokens: 2048 } },
    ],
    [
      'claude-opus-4-5',
      { reasoningEffort: 'low' },
      { thinking: { type: 'enabled', budget_tokens: 2048 }, output_config: { effort: 'low' } },
    ],
    ['claude-opus-4-6', { thinkingBudget: 4000 }, { thinking: { type: 'enabled', budget_tokens: 4000 } }],
    [
      'claude-sonnet-5',
      { thinkingBudget: 4000 },
      { thinking: { type: 'adaptive' }, output_config: { effort: 'medium' } },
    ],
  ])('%s with %j is sent the thinking that it takes', async (model, options, expected) => {
    const [{ thinking, output_config }] = (
      await converse(['anthropic', 'messages'], [DONE], { ...options, model })
    ).requests;
    expect({ thinking, output_config }).toEqual(expected);
  });
});
