import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { valuesForId } from '../../src/agents/kinds/variables.js';
import { checkKey, configureModel, type ModelOptions } from '../../src/models/models.js';
import { findPrice } from '../../src/models/prices.js';
import { priced, reportedUsage } from '../../src/models/usage.js';
import { newFolder } from '../support/folders.js';

const pricesFile = (content: string | Buffer): string =>
  join(newFolder({ 'prices.toml': content }), 'prices.toml');

test('OpenAI gets the Responses API, and any other endpoint Chat Completions', () => {
  const apiAt = (baseUrl?: string) => configureModel('openai:m', { baseUrl }).api;
  expect([apiAt(), apiAt('https://api.openai.com/v1/'), apiAt('http://localhost:1/v1')]).toEqual([
    'responses',
    'responses',
    'chat',
  ]);
});

test.each([
  ['mine', 'https://lab.openai.azure.com/openai/v1', 'responses'],
  ['gpt-5.5', 'https://lab.services.ai.azure.com/openai/v1', 'responses'],
  ['DeepSeek-V3', 'https://lab.services.ai.azure.com/openai/v1', 'chat'],
])('%s at %s gets %s', (model, baseUrl, api) => {
  expect(configureModel(`openai:${model}`, { baseUrl }).api).toBe(api);
});

test('a dated name has the price of its alias, unless it has its own', () => {
  const inputOf = (spec: string) => findPrice(spec)?.input;
  expect(
    ['openai:gpt-4o-2024-08-06', 'openai:gpt-4o-2024-05-13', 'anthropic:claude-haiku-4-5-20251001'].map(
      inputOf,
    ),
  ).toEqual([2.5, 5, 1]);
});

test.each<[string, ModelOptions, RegExp]>([
  ['anthropic:claude-haiku-4-5', { reasoningEffort: 'max' }, /Use low, medium or high/],
  ['anthropic:claude-opus-5', { reasoningEffort: 'low', thinkingBudget: 2000 }, /not both/],
  ['anthropic:m', { temperature: 0 }, /takes no temperature/],
  ['anthropic:m', { thinkingBudget: 100 }, /at least 1024/],
  ['anthropic:m', { thinkingBudget: 4096, maxTokens: 4096 }, /less than --max-tokens/],
  ['anthropic:m', { reasoningEffort: 'minimal' }, /Use one of: low/],
  ['openai:m', { reasoningEffort: 'low', thinkingBudget: 1 }, /not both/],
  ['openai:m', { api: 'rest' }, /responses, chat/],
  ['openai:m', { baseUrl: 'localhost:8000' }, /must be a URL/],
  ['openai:m', { baseUrl: 'http://me:secret@localhost/v1' }, /cannot hold a password/],
  ['gemini:m', {}, /openai:MODEL or anthropic:MODEL/],
])('%s with %j is refused', (spec, options, message) => {
  expect(() => configureModel(spec, options)).toThrow(message);
});

test('only the provider itself needs a key', () => {
  expect(() => checkKey(configureModel('anthropic:m', {}))).toThrow(/ANTHROPIC_API_KEY/);
  expect(checkKey(configureModel('anthropic:m', { baseUrl: 'http://127.0.0.1:1' }))).toBe('no-key');
});

test("a price is found by its exact name, and a user's comes first", () => {
  expect(findPrice('openai:gpt-4o')).toMatchObject({
    input: 2.5,
    date: expect.stringMatching(/^\d{4}-\d\d-\d\d$/),
  });
  expect(findPrice('openai:gpt-4o-of-my-own')).toBeNull();
  const file = pricesFile('date = 2027-01-02\n"gpt-4o" = { input = 1, output = 3 }\n');
  expect(findPrice('openai:gpt-4o', file)).toEqual({ input: 1, output: 3, date: '2027-01-02' });
  expect(findPrice('openai:o3', file)).toEqual(findPrice('openai:o3'));
});

test('a price file as Windows saves it reads the same', () => {
  const text = '\ufeff["openai:m"]\r\nInput = "0.5"\r\noutput = 2\r\ncached-input = 0.1\r\n';
  expect(findPrice('openai:m', pricesFile(Buffer.from(text, 'utf16le')))).toEqual({
    input: 0.5,
    output: 2,
    cached_input: 0.1,
  });
});

test.each([
  ['"m" = { input = 1 }', /price of "m" is wrong[\s\S]*output/],
  ['"m" = { input = 1, output = "1,5" }', /price of "m" is wrong/],
  ['"m" = { input = 1, output = 2, cached = 1 }', /cached/],
  ['openai:m = 1', /line 1/],
])('the prices %s are refused', (text, message) => {
  expect(() => findPrice('openai:other', pricesFile(text))).toThrow(message);
});

test('each kind of token has its rate, long requests their own, and what is unknown stays so', () => {
  const price = {
    input: 2,
    output: 10,
    cached_input: 0.2,
    cache_write: 2.5,
    long: { above: 2e6, input: 4, output: 15 },
  };
  const costOf = (usage: object, at: typeof price | null = price) => priced(reportedUsage(usage), at).cost;
  expect(costOf({ input_tokens: 2e6, cached_tokens: 1e6, cache_write_tokens: 5e5, output_tokens: 1e5 })).toBe(
    3.45,
  );
  expect(costOf({ input_tokens: 3e6, output_tokens: 1e6 })).toBe(27);
  expect(costOf({ input_tokens: 10 })).toBeNull();
  expect(costOf({ input_tokens: 10, output_tokens: 1 }, null)).toBeNull();
});

test("a variable that is only named like a key is part of an attempt's id", () => {
  const values = { MAX_THINKING_TOKENS: '1024', TOKEN_LIMIT: '5', MY_TOKEN: 'dummy-key-for-tests' };
  for (const [name, value] of Object.entries(values)) vi.stubEnv(name, value);
  expect(valuesForId(Object.keys(values))).toEqual(Object.entries(values).slice(0, 2));
});
