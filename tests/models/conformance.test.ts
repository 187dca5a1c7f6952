// One suite for every API, through its real SDK and the real loop, against a scripted server on loopback.
import { describe, expect, test } from 'vitest';
import { APIS, converse, DONE, ECHO, KEY } from '../support/converse.js';
import type { Call, ScriptedReply } from '../support/model-server.js';

describe.each(APIS)('%s through %s', (...target) => {
  test('calls tools, sends its reasoning back, and measures tokens and cost', async () => {
    const first = { reasoning: 'First I look.', text: 'Looking.', calls: [ECHO], cached: 40 };
    const { end, turns, requests, episode } = await converse(target, [first, DONE]);
    expect(end).toBe('solved');
    expect(requests[0]).toMatchObject({ api: target[1], model: 'm', brief: 'Do it.' });
    expect(requests[0].authorization).toContain(KEY);
    expect(JSON.stringify(requests[0])).toContain('Be brief.');
    expect(requests[1].answers).toEqual([expect.stringMatching(/^echo hello/)]);
    const sentBack = JSON.stringify(requests[1].input ?? requests[1].messages);
    expect(sentBack).toMatch(/First I look[\s\S]*call-0-0[\s\S]*call-0-0/);
    if (target[1] !== 'chat') expect(sentBack).toContain('signed-0');
    expect(turns[0]).toMatchObject({
      text: 'Looking.',
      reasoning: 'First I look.',
      finish_reason: 'complete',
    });
    expect(episode.usage).toMatchObject({
      input_tokens: 200,
      output_tokens: 20,
      cached_tokens: 40,
      reasoning_tokens: 4,
    });
    expect(episode.usage?.cost).toBeCloseTo((160 * 2 + 40 * 0.5 + 20 * 10) / 1e6, 12);
  });

  test('counts parallel calls, answers each, and keeps the last for the submission', async () => {
    const { end, episode, requests } = await converse(target, [[ECHO, ECHO, ECHO], DONE], { calls: 3 });
    expect([end, episode.toolCalls]).toEqual(['solved', 3]);
    expect(requests[1].answers.map((answer) => answer.split('\n')[0])).toEqual([
      'echo hello',
      'echo hello',
      'This call was not run.',
    ]);
    expect(requests[1].answers[2]).toContain('Only done can be used');
  });

  test('arguments that the token limit cut are a tool error, and the cut is recorded', async () => {
    const cut = { calls: [['echo', '{"text": "hel'] as Call], finish: 'length' as const };
    const { end, turns, requests } = await converse(target, [cut, [['echo', { text: 1 }]], DONE]);
    expect([end, turns[0].finish_reason]).toEqual(['solved', 'length']);
    expect(requests[2].answers).toEqual([
      expect.stringContaining('not valid JSON'),
      expect.stringContaining('do not fit'),
    ]);
  });

  test('waits as long as Retry-After says', async () => {
    const busy = { status: 429, message: 'slow down', headers: { 'retry-after': '1' } };
    const { end, turns } = await converse(target, [busy, DONE]);
    expect(end).toBe('solved');
    expect(turns).toMatchObject([{ errors: [expect.stringContaining('slow down')] }]);
    expect(turns[0].seconds).toBeGreaterThan(0.99);
  });

  test.each<[string, ScriptedReply]>([
    ['a 500', { status: 500, message: 'Context size has been exceeded.' }],
    ['a dropped stream', { cut: 'dropped' }],
    ['a stream that ends early', { cut: 'closed' }],
    ['an error inside a reply', { finish: 'error' }],
  ])('%s is tried again, and costs the model nothing', async (_name, fault) => {
    const { end, turns, episode, requests } = await converse(target, [fault, DONE]);
    expect([end, episode.toolCalls, turns.length, turns[0].errors.length]).toEqual(['solved', 1, 1, 1]);
    expect(requests[1]).toEqual(requests[0]);
  });

  test('an outage ends as an infrastructure error, without the key, and keeps the usage', async () => {
    const { end, episode, requests } = await converse(target, [
      [ECHO],
      { status: 503, message: `down for ${KEY}` },
    ]);
    expect(end).toMatchObject({
      name: 'InfrastructureError',
      message: expect.stringContaining('down for [key]'),
    });
    expect([requests.length, episode.usage?.input_tokens]).toEqual([6, 100]);
    expect(JSON.stringify(episode.transcript)).not.toContain(KEY);
  });

  test('a refusal ends the work', async () => {
    const { end, turns } = await converse(target, [{ text: 'I will not.', finish: 'refusal' }]);
    expect([end, turns]).toMatchObject(['refused', [{ text: 'I will not.', finish_reason: 'refusal' }]]);
  });

  test('an empty reply costs a call, and leaves a history that the API accepts', async () => {
    const thoughtOnly = { reasoning: 'Hm', finish: 'length' as const };
    const { end, episode, requests } = await converse(target, [{}, thoughtOnly, DONE]);
    expect([end, episode.toolCalls]).toEqual(['solved', 3]);
    const history = JSON.stringify(requests[2].input ?? requests[2].messages);
    expect(history).not.toMatch(/"content":(\[\]|null)|"text":""|signed-/);
  });

  test('a full context is a stop reason after a reply, and an error before one', async () => {
    const message = {
      chat: "This model's maximum context length is 8 tokens",
      messages: 'prompt is too long: 9 tokens > 8',
    };
    const full = {
      status: 400,
      message: message[target[1]] ?? 'Too much.',
      code: target[1] === 'responses' ? 'context_length_exceeded' : undefined,
    };
    expect((await converse(target, [[ECHO], full])).end).toBe('context_full');
    const { end, requests } = await converse(target, [full]);
    expect([end, requests.length]).toMatchObject([
      { name: 'InfrastructureError', message: expect.stringContaining('already too long') },
      1,
    ]);
  });

  test.each<[ScriptedReply, string, RegExp]>([
    [{ status: 401, message: `bad key ${KEY}` }, 'InputError', /refused the key: .*\[key\][\s\S]*_API_KEY/],
    [{ status: 404, message: 'no such model' }, 'InputError', /does not serve "m"/],
    [{ status: 402, message: 'pay up' }, 'InputError', /wants payment/],
    [{ status: 400, message: 'bad field' }, 'InfrastructureError', /bad field/],
  ])('%j is not tried again', async (reply, name, message) => {
    const { end, requests } = await converse(target, [reply]);
    expect([end, requests.length]).toMatchObject([{ name, message: expect.stringMatching(message) }, 1]);
  });

  test('a stop ends a request that is waiting', async () => {
    const { end, episode } = await converse(target, [[ECHO], new Promise(() => {})], {
      signal: AbortSignal.timeout(1500),
    });
    expect([end, episode.usage?.input_tokens]).toMatchObject([{ name: 'TimeoutError' }, 100]);
  });
});

describe('what each API is sent', () => {
  test('Responses keeps its tools, forces the last call, and stores nothing', async () => {
    const options = { thinkingBudget: 4000, maxTokens: 99, calls: 2 };
    const { requests } = await converse(['openai', 'responses'], [[ECHO], DONE], options);
    expect(requests[0]).toMatchObject({
      reasoning: { effort: 'medium' },
      max_output_tokens: 99,
      store: false,
    });
    expect(requests[0]).not.toHaveProperty('tool_choice');
    const { tools, prompt_cache_key } = requests[0];
    expect(requests[1]).toMatchObject({
      tools,
      prompt_cache_key,
      tool_choice: { type: 'function', name: 'done' },
    });
  });

  test('Anthropic gets a budget or an effort, and caching', async () => {
    const budget = await converse(['anthropic', 'messages'], [[['echo', {}]], DONE], {
      thinkingBudget: 2000,
      calls: 2,
    });
    expect(budget.requests[1]).toMatchObject({
      thinking: { type: 'enabled', budget_tokens: 2000 },
      max_tokens: 34_000,
      cache_control: { type: 'ephemeral' },
      tools: budget.requests[0].tools,
      messages: [{}, {}, { role: 'user', content: [{ type: 'tool_result', is_error: true }] }],
    });
    const effort = await converse(['anthropic', 'messages'], [DONE], { reasoningEffort: 'high' });
    expect(effort.requests[0]).toMatchObject({
      thinking: { type: 'adaptive' },
      output_config: { effort: 'high' },
    });
  });
});

describe('compatible servers', () => {
  const CHAT: [string, string] = ['openai', 'chat'];
  const completion = (choice: object, usage?: object) => ({ json: { choices: [choice], usage } });

  test.each([
    completion({ message: { content: '' }, error: { code: 502, message: 'upstream died' } }),
    { json: { error: { message: 'upstream died' } } },
    { json: { choices: [] } },
  ])('%j is a failed request, not an empty reply', async (reply) => {
    const { episode, turns } = await converse(CHAT, [reply, DONE]);
    expect([episode.toolCalls, turns[0].errors.length]).toEqual([1, 1]);
  });

  test('a failed reply that was billed counts toward the usage', async () => {
    expect((await converse(CHAT, [{ finish: 'error' }, DONE])).episode.usage?.input_tokens).toBe(200);
  });

  test('a call without a function or an id is a tool error, and arguments may be an object', async () => {
    const tool_calls = [
      { id: 'a', function: null },
      null,
      { function: { name: 'echo', arguments: { text: 'x' } } },
    ];
    const { end, requests, episode } = await converse(CHAT, [completion({ message: { tool_calls } }), DONE]);
    expect(end).toBe('solved');
    expect(requests[1].answers.map((answer) => /no tool unnamed|echo x/.exec(answer)?.[0])).toEqual([
      'no tool unnamed',
      'no tool unnamed',
      'echo x',
    ]);
    expect(episode.usage).toMatchObject({ input_tokens: null, cost: null });
  });

  test('the cost that the endpoint reports comes before the table', async () => {
    const usage = { prompt_tokens: 5, completion_tokens: 5, cost: 0.25 };
    const { turns } = await converse(CHAT, [completion({ message: { content: 'Hi' } }, usage), DONE]);
    expect(turns[0].usage?.cost).toBe(0.25);
  });

  test('reasoning that is counted only in the total is output too', async () => {
    const usage = { prompt_tokens: 279, completion_tokens: 6, total_tokens: 374 };
    const { turns } = await converse(CHAT, [completion({ message: { content: 'Hi' } }, usage), DONE]);
    expect(turns[0].usage?.output_tokens).toBe(95);
  });

  test('half an emoji is never sent', async () => {
    const { requests } = await converse(CHAT, [[['echo', { text: '\ud83d' }]], DONE]);
    expect(requests[1].answers[0]).toContain('echo \ufffd');
  });

  test('a quota that is spent stops the command, though its status is 429', async () => {
    const { end } = await converse(CHAT, [
      { status: 429, message: 'Check your plan.', code: 'insufficient_quota' },
    ]);
    expect(end).toMatchObject({ name: 'InputError' });
  });
});
