// Adaptive runs on our own problems, with real pytest.
import { beforeAll, expect, test, vi } from 'vitest';
import { dryRun } from '../../src/import/answers/evaluate.js';
import { evaluate } from '../../src/index.js';
import { newPath } from '../support/folders.js';
import { scriptedModel } from '../support/model-server.js';
import { SANDBOX } from '../support/sandbox.js';
import { DISCOUNT, shopSet } from '../support/shop-set.js';
import { fileOf } from '../support/studies.js';

const { workspace, rows, make } = shopSet();
const BASE = { workspace, set: 'both', sandbox: SANDBOX, gradeRuns: 1 } as const;
const slow = { tags: ['slow'] };

beforeAll(make);

test('a run attempts N problems, resumes, and becomes ordinary when the rest is attempted', async () => {
  const options = { ...BASE, agent: 'oracle', run: 'grows' };
  expect(await dryRun({ ...BASE, agents: ['oracle'], adaptive: 1 })).toMatchObject([
    { problems: 1, to_make: 1 },
  ]);
  const first = await evaluate({ ...options, adaptive: 1 });
  expect(first).toMatchObject({
    planned: 1,
    solved: 1,
    solve_rate: null,
    mean_score: null,
    estimate: { high: 1 },
  });
  expect(first.estimate?.low).toBe(0.5);
  expect(await evaluate({ ...options, adaptive: 1 })).toEqual(first);
  expect(await evaluate(options)).toMatchObject({
    graded: 2,
    solve_rate: 1,
    is_adaptive: false,
    estimate: null,
  });
  expect(await rows("SELECT DISTINCT is_adaptive FROM results WHERE run = 'grows'")).toEqual([
    { is_adaptive: false },
  ]);
});

test('an interrupted run has no rate, and continues with the problem that it chose', slow, async () => {
  vi.stubEnv('OPENAI_API_KEY', 'dummy-key-for-tests');
  const stop = new AbortController();
  const { baseUrl } = await scriptedModel(() => {
    stop.abort();
    return [['submit_attempt', { code: DISCOUNT }]];
  });
  const options = { ...BASE, agent: 'openai:scripted', run: 'stopped', baseUrl, testBudget: 1, adaptive: 1 };
  await expect(evaluate({ ...options, signal: stop.signal })).rejects.toThrow();
  expect(await rows("SELECT pending, is_adaptive, estimated_rate FROM runs WHERE run = 'stopped'")).toEqual([
    { pending: 1, is_adaptive: true, estimated_rate: null },
  ]);
  expect(await evaluate(options)).toMatchObject({ planned: 1, graded: 1, solve_rate: null });
  expect(await evaluate({ ...options, adaptive: 9, concurrency: 4 })).toMatchObject({
    solve_rate: 0.5,
    estimate: { rate: 0.5, low: 0.5, high: 0.5 },
  });
});

test('a person gets the chosen problem, and the same one again', slow, async () => {
  const options = { ...BASE, agent: 'human', adaptive: 2, out: newPath() };
  const first = await evaluate(options);
  expect(first).toMatchObject({ planned: 1, pending: 1, estimate: null, folder: expect.any(String) });
  expect(await evaluate(options)).toMatchObject({ planned: 1, folder: first.folder });
});

test.skipIf(SANDBOX === 'none')(
  'replayed answers are chosen only among the answered problems',
  slow,
  async () => {
    const file = fileOf(JSON.stringify({ qualname: 'discount', code: DISCOUNT }), 'some.jsonl');
    expect(await evaluate({ ...BASE, agent: `replay:${file}`, adaptive: 1 })).toMatchObject({
      estimate: { rate: 1 },
      notices: [{ message: expect.stringContaining('covers only the 1 problem') }],
    });
  },
);

test('--max-cost stops the choosing, and a higher limit continues it', slow, async () => {
  vi.stubEnv('OPENAI_API_KEY', 'dummy-key-for-tests');
  const { baseUrl } = await scriptedModel(() => [['submit_attempt', { code: DISCOUNT }]]);
  const prices = fileOf('"priced" = { input = 10_000, output = 0, date = 2027-01-02 }', 'prices.toml');
  const options = {
    ...BASE,
    agent: 'openai:priced',
    baseUrl,
    prices,
    maxIterations: 1,
    adaptive: 2,
    concurrency: 2,
  };
  expect(await evaluate({ ...options, maxCost: 0.5 })).toMatchObject({
    planned: 1,
    stopped: 'max_cost',
    solve_rate: null,
  });
  expect(await evaluate({ ...options, maxCost: 5 })).toMatchObject({ planned: 2, stopped: null, cost: 2 });
});
