// The real openai client, a scripted server on loopback, and real pytest.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test, vi } from 'vitest';
import { add, corrupt, type EvaluateOptions, evaluate, select, sql } from '../../src/index.js';
import { readBlob } from '../../src/store/blobs.js';
import { Workspace } from '../../src/store/workspace.js';
import { contentsOf, newFolder, newPath } from '../support/folders.js';
import { type Call, type ModelRequest, type ScriptedReply, scriptedModel } from '../support/model-server.js';
import { SANDBOX } from '../support/sandbox.js';
import { SHOP } from '../support/shop.js';

const workspace = newPath();
const KEY = 'dummy-key-for-tests';
const FILE = 'src/shop/prices.py';
const DISCOUNT = 'def discount(cents, percent):\n    return cents * (100 - percent) // 100\n';
const LIST: Call = ['list_directory', {}];

const submit = (code: string): Call[] => [['submit_attempt', { code }]];
const rows = async (query: string) => (await sql({ workspace, query })).rows;
const resultOf = async (run: string) =>
  (await sql({ workspace, query: 'FROM results WHERE run = $run', params: { run } })).rows[0];
const lastAnswers = (request: ModelRequest | undefined) =>
  request?.messages.filter(({ role }) => role === 'tool').map(({ content }) => content ?? '') ?? [];

/** Runs a scripted model on the problem made from `discount`. */
async function run(
  name: string,
  script: (request: ModelRequest) => ScriptedReply,
  options: Partial<EvaluateOptions> = {},
) {
  const { baseUrl, requests } = await scriptedModel(script);
  const summary = await evaluate({
    workspace,
    set: 'one',
    agent: `openai:scripted-${name}`,
    run: name,
    baseUrl,
    sandbox: SANDBOX,
    ...options,
  });
  return { summary, requests, result: await resultOf(name) };
}

beforeAll(async () => {
  vi.stubEnv('OPENAI_API_KEY', KEY);
  await add({ workspace, sources: [newFolder(SHOP, 'shop')], baselineRuns: 2 });
  await select({ workspace, set: 'both', sql: 'FROM functions' });
  await corrupt({ workspace, set: 'both', minFailing: 2 });
  await select({ workspace, set: 'one', sql: "FROM problems WHERE qualname = 'discount'" });
});

test('a model solves one problem and fails the other, through tool calls', async () => {
  const { summary, requests } = await run(
    'main',
    ({ brief, turn }) => {
      if (turn === 0)
        return [['read_function', { file_path: 'tests/test_prices.py', function_name: 'test_total' }]];
      if (!brief.includes('body of discount'))
        return submit('def total(items, percent=0):\n    return 250\n');
      return submit(turn === 1 ? 'def discount(cents, percent):\n    return cents\n' : DISCOUNT);
    },
    { set: 'both', testBudget: 2, temperature: 0.5, maxTokens: 99 },
  );
  expect(summary).toMatchObject({ planned: 2, graded: 2, solved: 1, errors: 0 });
  const columns =
    'qualname, status, solved, score, stop_reason, tool_calls, submissions, right_function, input_tokens, output_tokens, cost, failing_tests, code_line_count';
  const common = {
    status: 'graded',
    tool_calls: 3,
    submissions: 2,
    right_function: true,
    input_tokens: 300,
    output_tokens: 30,
    cost: null,
  };
  expect(await rows(`SELECT ${columns} FROM results WHERE run = 'main' ORDER BY qualname`)).toEqual([
    {
      ...common,
      qualname: 'discount',
      solved: true,
      score: 1,
      stop_reason: 'solved',
      failing_tests: 5,
      code_line_count: 3,
    },
    {
      ...common,
      qualname: 'total',
      solved: false,
      score: 0.5,
      stop_reason: 'test_budget',
      failing_tests: 2,
      code_line_count: 5,
    },
  ]);
  expect(requests[0]).toMatchObject({
    model: 'scripted-main',
    temperature: 0.5,
    max_tokens: 99,
    authorization: `Bearer ${KEY}`,
  });
  const [read, feedback] = lastAnswers(requests.findLast(({ brief }) => brief.includes('body of discount')));
  expect(read).toContain('== 250');
  expect(feedback).toMatch(/Failing tests: 3[\s\S]*assert 100 == 90/);
  expect(feedback).not.toContain('test_known_to_fail');
  expect(
    JSON.stringify(contentsOf(join(workspace, 'records'))) +
      JSON.stringify(contentsOf(join(workspace, 'blobs'))),
  ).not.toContain(KEY);
});

test('oracle solves every problem and noop none, and the stored patch applies', async () => {
  expect(await evaluate({ workspace, set: 'both', agent: 'oracle' })).toMatchObject({
    run: 'both-oracle',
    graded: 2,
    solved: 2,
  });
  expect(await evaluate({ workspace, set: 'both', agent: 'noop' })).toMatchObject({
    graded: 2,
    solved: 0,
    mean_score: 0,
  });
  const [{ patch_blob }] = await rows(
    "SELECT patch_blob FROM results WHERE agent = 'oracle' AND qualname = 'total'",
  );
  const cwd = newFolder(SHOP);
  execFileSync('git', ['apply', '--reverse'], {
    cwd,
    input: readBlob(new Workspace(workspace), String(patch_blob)),
  });
  expect(readFileSync(join(cwd, FILE), 'utf8')).toContain('def total(items, percent=0):\n    pass\n');
});

test('the tools show the corrupted tree, and nothing outside it', async () => {
  const calls: [Call, RegExp][] = [
    [['list_directory', { path: 'src/' }], /^shop\/\n/],
    [['read_file', { file_path: FILE }], /rounding down."""\n {4}pass\n/],
    [['list_file_functions', { file_path: FILE }], /^discount: lines 1-3\ntotal:/],
    [['search_code', { pattern: 'def test_\\w+_to_fail' }], /^tests\/test_prices.py:22: def test_known/],
    [['search_code', { pattern: 'label(105' }], /test_prices.py:19/],
    [['search_code', { pattern: 'keeps the fraction|100 - percent' }], /^No line matches/],
    [['read_file', { file_path: '../shop/src/shop/prices.py' }], /outside the repository/],
    [['read_file', { file_path: join(workspace, 'breakpoint-workspace.json') }], /outside the repository/],
    [['read_function', { file_path: FILE, function_name: 'absent' }], /no function absent/],
    [['read_file', '{"file_path": '], /not valid JSON/],
    [['read_file', {}], /do not fit read_file/],
    [['bash', {}], /no tool bash/],
    [submit('def discount(cents, percent):\n    nonlocal x\n')[0], /does not compile/],
  ];
  const { requests, result } = await run('tools', ({ turn }) =>
    turn ? submit(DISCOUNT) : calls.map(([call]) => call),
  );
  expect(lastAnswers(requests[1])).toEqual(calls.map(([, answer]) => expect.stringMatching(answer)));
  expect(requests[0].brief).not.toContain('100 - percent');
  expect(result).toMatchObject({ solved: true, tool_calls: calls.length + 1, submissions: 1 });
});

test('the last call is kept for a submission, even from parallel calls', async () => {
  const { requests, result } = await run(
    'last',
    ({ turn }) => (turn ? submit(DISCOUNT) : [LIST, LIST, LIST, LIST]),
    { maxIterations: 3 },
  );
  expect(requests.map(({ tools }) => tools.length)).toEqual([6, 1]);
  expect(lastAnswers(requests[1]).map((answer) => answer.includes('not run'))).toEqual([
    false,
    false,
    true,
    true,
  ]);
  expect(result).toMatchObject({ solved: true, tool_calls: 3 });
});

test('a model that never calls a tool ends at its budget', async () => {
  const { requests, result } = await run('talk', () => 'Let me think.', { maxIterations: 4 });
  expect(requests).toHaveLength(4);
  expect(result).toMatchObject({
    status: 'graded',
    solved: false,
    stop_reason: 'max_iterations',
    right_function: false,
  });
});

test('only the named function is taken from a submission', async () => {
  const { result } = await run(
    'extra',
    () =>
      submit(
        'def helper(c, p):\n    return c * (100 - p) // 100\n\ndef discount(cents, percent):\n    return helper(cents, percent)\n',
      ),
    { testBudget: 1 },
  );
  expect(result).toMatchObject({ solved: false, notes: expect.stringContaining('def helper') });
});

test('in discovery the function is not named, edits persist, and tests cannot be changed', async () => {
  const replace = (file_path: string, function_name: string, code: string): Call[] => [
    ['replace_function', { file_path, function_name, code }],
  ];
  const script = [
    replace('tests/test_prices.py', 'test_discount', 'def test_discount(): pass'),
    replace(FILE, 'unused', DISCOUNT.replace('discount', 'unused')),
    replace(FILE, 'discount', 'def discount(cents, percent):\n    return unused(cents, percent)'),
  ];
  const { requests, result } = await run('find', ({ turn }) => script[turn], { mode: 'discovery' });
  expect(requests[0].brief).not.toContain(FILE);
  expect(result).toMatchObject({
    mode: 'discovery',
    solved: true,
    submissions: 2,
    notes: 'refused an edit to tests/test_prices.py',
  });
});

test('an outage is an error, not a failure, and the same command retries it and then pays no more', async () => {
  const down = await run('outage', () => ({ status: 500, message: `down for ${KEY}` }));
  expect(down.summary).toMatchObject({ graded: 0, errors: 1, solve_rate: null });
  expect(down.result).toMatchObject({
    status: 'error',
    solved: null,
    error: expect.stringContaining('down for [key]'),
  });
  const up = await run('outage', () => submit(DISCOUNT));
  expect(up.summary).toMatchObject({ planned: 1, graded: 1, solved: 1, errors: 0 });
  const more = await run('outage', () => submit(DISCOUNT), { samples: 2 });
  expect([more.requests.length, more.summary.graded]).toEqual([1, 2]);
  await expect(run('outage', () => '', { testBudget: 1 })).rejects.toThrow(/other settings \(test_budget\)/);
});

test('two commands at once pay for an attempt once', async () => {
  const { baseUrl, requests } = await scriptedModel(() => submit(DISCOUNT));
  const options = { workspace, set: 'one', agent: 'openai:twice', baseUrl, sandbox: SANDBOX };
  expect(await Promise.all([evaluate(options), evaluate(options)])).toMatchObject([
    { planned: 1, solved: 1 },
    { planned: 1, solved: 1 },
  ]);
  expect(requests).toHaveLength(1);
});

test('a wrong key stops the run, and a full context only the attempt', async () => {
  await expect(run('key', () => ({ status: 401, message: 'bad key' }))).rejects.toThrow(
    /refused the key[\s\S]*OPENAI_API_KEY/,
  );
  const { result } = await run('full', ({ turn }) =>
    turn ? { status: 400, message: "This model's maximum context length is 8 tokens" } : [LIST],
  );
  expect(result).toMatchObject({ status: 'graded', solved: false, stop_reason: 'context_full' });
});
