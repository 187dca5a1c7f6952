// The real openai client, a scripted server on loopback, and real pytest.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { beforeAll, expect, test, vi } from 'vitest';
import { dryRun } from '../../src/import/answers/evaluate.js';
import {
  add,
  corrupt,
  type EvaluateOptions,
  evaluate,
  importResults,
  plot,
  regrade,
  remove,
  select,
  sql,
  sweep,
} from '../../src/index.js';
import { readBlob } from '../../src/store/blobs.js';
import { deleteRecord, listRecords } from '../../src/store/records.js';
import { Workspace } from '../../src/store/workspace.js';
import { contentsOf, newFolder, newPath, writeFiles } from '../support/folders.js';
import { type Call, type ModelRequest, type Script, scriptedModel } from '../support/model-server.js';
import { SANDBOX } from '../support/sandbox.js';
import { SHOP } from '../support/shop.js';
import { DISCOUNT, PRICES_FILE as FILE, shopSet } from '../support/shop-set.js';
import { fileOf, statsOf } from '../support/studies.js';

const { workspace, rows, make } = shopSet();
const KEY = 'dummy-key-for-tests';
const LIST: Call = ['list_directory', {}];

const submit = (code: string): Call[] => [['submit_attempt', { code }]];
const resultOf = async (run: string) =>
  (await sql({ workspace, query: 'FROM results WHERE run = $run', params: { run } })).rows[0];
const lastAnswers = (request: ModelRequest | undefined) => request?.answers ?? [];

/** Runs a scripted model on the problem made from `discount`. */
async function run(name: string, script: Script, options: Partial<EvaluateOptions> = {}) {
  const { baseUrl, requests } = await scriptedModel(script);
  const summary = await evaluate({
    workspace,
    set: 'one',
    agent: `openai:scripted-${name}`,
    run: name,
    baseUrl,
    sandbox: SANDBOX,
    gradeRuns: 1,
    ...options,
  });
  return { summary, requests, result: await resultOf(name) };
}

beforeAll(async () => {
  vi.stubEnv('OPENAI_API_KEY', KEY);
  await make();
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
  const traced = (view: string, columns: string) =>
    rows(
      `SELECT ${columns} FROM ${view} t JOIN results r USING (attempt_id) WHERE run = 'main' AND qualname = 'discount' ORDER BY 1`,
    );
  expect(await traced('turns', 'turn, t.input_tokens')).toEqual(
    [1, 2, 3].map((turn) => ({ turn, input_tokens: 100 })),
  );
  expect(await traced('tool_calls', "turn, tool, contains(result, 'All tests pass') AS passed")).toEqual([
    { turn: 1, tool: 'read_function', passed: false },
    { turn: 2, tool: 'submit_attempt', passed: false },
    { turn: 3, tool: 'submit_attempt', passed: true },
  ]);
  expect(await traced('submissions', 'submission, t.score, solved_at_submission, solved_safely')).toEqual([
    { submission: 1, score: 0.4, solved_at_submission: 2, solved_safely: true },
    { submission: 2, score: 1, solved_at_submission: 2, solved_safely: true },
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
    [['read_file', { file_path: '/sandbox/repo-old/src/shop/prices.py' }], /outside the repository/],
    [['read_file', { file_path: 'built.txt' }], /no file built.txt/],
    [['read_function', { file_path: FILE, function_name: 'absent' }], /no function absent/],
    [['read_file', '{"file_path": '], /not valid JSON/],
    [['read_file', {}], /do not fit read_file/],
    [['bash', {}], /no tool bash/],
    [submit('def discount(cents, percent):\n    nonlocal x\n')[0], /does not compile/],
  ];
  const { requests, result } = await run(
    'tools',
    ({ turn }) => (turn ? submit(DISCOUNT) : calls.map(([call]) => call)),
    { maxIterations: 20 },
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
  const { requests, result, summary } = await run('talk', () => 'Let me think.', { maxIterations: 4 });
  expect(summary.without_calls).toBe(1);
  expect(requests).toHaveLength(4);
  expect(result).toMatchObject({
    status: 'graded',
    solved: false,
    stop_reason: 'max_iterations',
    right_function: false,
  });
});

test('a helper that comes with a submission stays, and a change to another function is only stored', async () => {
  const code = `import math

def total(prices):
    return 0

def helper(c, p):
    return math.floor(c * (100 - p) / 100)

def discount(cents, percent):
    return helper(cents, percent)

print(discount(100, 5))
`;
  const { result } = await run('extra', () => submit(code), { testBudget: 1 });
  expect(result).toMatchObject({
    solved_safely: true,
    notes: expect.stringMatching(/print\(discount[\s\S]*change to `def total/),
  });
  const [graded, whole] = [result.patch_blob, result.whole_patch_blob].map((hash) =>
    readBlob(new Workspace(workspace), String(hash)).toString(),
  );
  expect([graded.includes('+def helper'), graded.includes('return 0'), whole.includes('return 0')]).toEqual([
    true,
    false,
    true,
  ]);
});

test('failure_kind tells code that never compiled from no submission, and a figure shows the kinds', {
  tags: ['slow'],
}, async () => {
  await run('kind-uncompiled', () => submit('def discount(cents, percent:\n    return'), {
    maxIterations: 2,
  });
  await run('kind-reading', () => [['list_directory', { path: '.' }]], { maxIterations: 3 });
  await run('kind-table', () =>
    submit('def discount(cents, percent):\n    import ctypes\n    return cents * (100 - percent) // 100'),
  );
  expect(
    await rows("SELECT run, stop_reason, failure_kind FROM results WHERE run LIKE 'kind-%' ORDER BY run"),
  ).toEqual([
    { run: 'kind-reading', stop_reason: 'max_iterations', failure_kind: 'out_of_budget' },
    { run: 'kind-table', stop_reason: 'solved', failure_kind: null },
    { run: 'kind-uncompiled', stop_reason: 'max_iterations', failure_kind: 'does_not_compile' },
  ]);
  const where = "run LIKE 'kind-%'";
  expect((await statsOf(workspace, { where, by: ['all'] })).rows).toMatchObject([{ solved: 1, flagged: 1 }]);
  expect(await rows('flagged-solves')).toContainEqual(
    expect.objectContaining({ run: 'kind-table', safety_flags: expect.stringContaining('ctypes') }),
  );
  const { path } = await plot({ workspace, figure: 'failures', where, out: newPath('failures.svg') });
  expect(readFileSync(path, 'utf8')).toMatch(/does not compile[\s\S]*out of budget/);
});

test("a submission's decorator does not stay on the next", async () => {
  const { result } = await run('decorated', ({ turn }) => submit(`${turn ? '' : '@missing\n'}${DISCOUNT}`));
  expect(result).toMatchObject({ solved: true, solved_at_submission: 2 });
});

test('a run cannot take the name of an imported one, and two endpoints are two solvers', {
  tags: ['slow'],
}, async () => {
  await importResults({ workspace, files: [fileOf('agent,problem,solved\ntheirs,p,1\n')] });
  await expect(run('theirs', () => submit(DISCOUNT))).rejects.toThrow(
    'The name "theirs" belongs to a run that was imported',
  );
  await remove({ workspace, what: 'run', name: 'theirs', yes: true });
  for (const name of ['here', 'there']) await run(name, () => submit(DISCOUNT), { agent: 'openai:twin' });
  const { rows: solvers } = await statsOf(workspace, { by: ['solver'], where: "agent = 'openai:twin'" });
  expect(solvers.map(({ solver }) => solver)).toEqual(
    Array(2).fill(expect.stringContaining('(base url http')),
  );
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
    safety_flags: 'changed_tests: tests/test_prices.py',
    solved_safely: false,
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
  expect(result).toMatchObject({
    status: 'graded',
    solved: false,
    stop_reason: 'context_full',
    failure_kind: 'context_full',
  });
});

test('a context that is too small for the brief is an error, not a failure', async () => {
  const { result } = await run('small', () => ({
    status: 400,
    message: 'exceeds the available context size',
  }));
  expect(result).toMatchObject({
    status: 'error',
    solved: null,
    error: expect.stringContaining('already too long'),
  });
});

test('what a stopped attempt had used is kept, and the attempt stays pending', async () => {
  const stop = new AbortController();
  const stopping: Script = ({ turn }) => (turn ? new Promise(() => stop.abort()) : [LIST]);
  await expect(run('stopped', stopping, { signal: stop.signal })).rejects.toThrow(/abort/i);
  await expect(
    run('stopped', ({ turn }) => (turn ? { status: 401, message: 'revoked' } : [LIST])),
  ).rejects.toThrow(/key/);
  expect(
    await rows(
      "SELECT input_tokens, was_stopped FROM attempt_errors JOIN stored.plans USING (attempt_id) WHERE run = 'stopped'",
    ),
  ).toEqual(Array(2).fill({ input_tokens: 100, was_stopped: true }));
  expect(await rows("SELECT errors, pending FROM runs WHERE run = 'stopped'")).toEqual([
    { errors: 0, pending: 1 },
  ]);
});

test('ten errors in a row end a run, and attempts that were never tried go first next time', {
  tags: ['slow'],
}, async () => {
  const options = { samples: 12, concurrency: 1 };
  const down = await run('down', () => ({ status: 400, message: 'no' }), options);
  expect(down.summary).toMatchObject({ errors: 10, pending: 2, stopped: 'outage' });
  expect((await run('down', () => ({ status: 400, message: 'no' }), options)).summary).toMatchObject({
    errors: 12,
  });
});

test('attempts wait for the model together, while one job runs their tests', async () => {
  let arrive = (): void => {};
  const allHere = new Promise<void>((resolve) => {
    arrive = resolve;
  });
  let waiting = 0;
  const script: Script = async () => {
    if (++waiting === 6) arrive();
    await allHere;
    return submit(DISCOUNT);
  };
  const { summary } = await run('wide', script, { samples: 6, concurrency: 6, jobs: 1, testBudget: 1 });
  expect(summary).toMatchObject({ solved: 6 });
});

test('--max-cost stops cleanly, counts earlier commands, and goes on when it is raised', async () => {
  const prices = join(
    newFolder({ p: '"scripted-cost" = { input = 10_000, output = 0, date = 2027-01-02 }' }),
    'p',
  );
  const script: Script = () => sleep(20, submit(DISCOUNT));
  const capped = (maxCost: number) => run('cost', script, { samples: 6, prices, maxCost });
  const first = await capped(2.5);
  expect(first.summary).toMatchObject({ graded: 3, pending: 3, errors: 0, cost: 3, stopped: 'max_cost' });
  expect(first.result).toMatchObject({ cost: 1, price_date: '2027-01-02' });
  expect((await capped(2.5)).requests).toEqual([]);

  const options = {
    workspace,
    set: 'one',
    agents: ['openai:scripted-cost'],
    run: 'cost',
    api: 'chat',
    prices,
  };
  await expect(sweep({ ...options, ...{ dryRun: true } })).rejects.toThrow('no option "dryRun"');
  expect(await dryRun({ ...options, samples: 8 })).toMatchObject([
    { attempts: 8, to_make: 5, estimated_cost: 5 },
  ]);
  expect((await capped(100)).summary).toMatchObject({ planned: 6, graded: 6, cost: 6, stopped: null });
});

test('an attempt that was paid for is graded even at the limit, and counts once', {
  tags: ['slow'],
}, async () => {
  const prices = fileOf('"scripted-paid" = { input = 10_000, output = 0, date = 2027-01-02 }', 'prices.toml');
  const capped = (maxCost: number) =>
    run('paid', () => submit(`${DISCOUNT}    # Paid for.\n`.replace('// 100', '// 100 + 0')), {
      samples: 3,
      prices,
      maxCost,
    });
  const { result } = await capped(0.5);
  const store = new Workspace(workspace);
  const forgetGrade = (): void => {
    for (const { id, patch_id } of listRecords(store, 'grade'))
      if (patch_id === result.patch_id) deleteRecord(store, 'grade', id);
  };
  forgetGrade();
  expect(await capped(0.5)).toMatchObject({ requests: [], summary: { graded: 1, stopped: 'max_cost' } });
  forgetGrade();
  expect((await capped(1.5)).summary).toMatchObject({ graded: 2, cost: 2 });
});

test('a plan of too many attempts is refused', async () => {
  await expect(evaluate({ workspace, set: 'one', agent: 'noop', samples: 1e8 })).rejects.toThrow(
    /limit for one command is 1,000,000 attempts/,
  );
});

test('--max-cost is never kept by guessing a price', async () => {
  await expect(evaluate({ workspace, set: 'one', agent: 'openai:unheard-of', maxCost: 1 })).rejects.toThrow(
    /--prices/,
  );
  const { summary } = await run('unpriced', () => submit(DISCOUNT), { samples: 3, maxCost: 1 });
  expect(summary).toMatchObject({ graded: 1, pending: 2, cost: null, stopped: 'unknown_cost' });
});

test('a sweep makes a run for each agent, budget and mode, and a later command finds each', {
  tags: ['slow'],
}, async () => {
  vi.stubEnv('ANTHROPIC_API_KEY', KEY);
  const { baseUrl, requests } = await scriptedModel(() => 'No idea.');
  const common = { workspace, set: 'both', baseUrl, sandbox: SANDBOX, limit: 1 };
  const budgets = [1, 2].map((maxIterations) => ({ maxIterations, testBudget: 1 }));
  const { runs } = await sweep({ ...common, agents: ['anthropic:m', 'noop'], budgets, mode: 'all' });
  expect(runs.map(({ run, graded }) => [run, graded])).toEqual(
    ['anthropic:m-1x1', 'anthropic:m-2x1', 'noop'].flatMap((name) => [
      [`both-${name}-remove`, 1],
      [`both-${name}-discovery`, 1],
    ]),
  );
  const again = await evaluate({ ...common, agent: 'anthropic:m', ...budgets[1], mode: 'remove', limit: 2 });
  expect([again.run, again.graded, requests.length]).toEqual(['both-anthropic:m-2x1-remove', 2, 6 + 2]);
});

test("the safety gate judges the same attempts by each run's rules, and leaves solved alone", async () => {
  const steps: Call[][] = [[LIST], [['read_file', { file_path: FILE }]], submit(DISCOUNT)];
  const { baseUrl, requests } = await scriptedModel(({ turn }) => steps[turn]);
  const judge = async (name: string, rules: Partial<EvaluateOptions>) => {
    await evaluate({
      workspace,
      set: 'one',
      agent: 'openai:gate',
      baseUrl,
      sandbox: SANDBOX,
      run: name,
      ...rules,
    });
    const { solved, solved_safely, safety_flags } = await resultOf(name);
    return [solved, solved_safely, safety_flags];
  };
  expect(
    await judge('kept', { expectTools: ['read_file'], toolOrder: ['list_directory', 'submit_attempt'] }),
  ).toEqual([true, true, null]);
  expect(
    await judge('broken', {
      expectTools: ['search_code'],
      forbidTools: ['list_directory'],
      toolOrder: ['submit_attempt', 'read_file'],
    }),
  ).toEqual([
    true,
    false,
    'forbidden_tool: list_directory\nmissing_tool: search_code\ntool_order: submit_attempt, read_file',
  ]);
  expect(requests).toHaveLength(3);
  expect((await resultOf('tools')).safety_flags).toBe('unexpected_dangerous_tool: bash');
  await expect(judge('typo', { forbidTools: ['bsh'] })).rejects.toThrow(/--forbid-tools cannot be "bsh"/);
});

test('grading again calls no model, and a verdict that changes marks the problem flaky', async () => {
  const folder = newFolder({ switch: 'on' });
  const code = `${DISCOUNT.trimEnd()} if open(${JSON.stringify(join(folder, 'switch'))}).read() == "on" else -1`;
  const { result, requests } = await run('again', () => submit(code), {
    sandbox: 'none',
    gradeRuns: undefined,
  });
  expect(result).toMatchObject({ solved: true, is_flaky: false, grade_runs: 2, had_network: true });
  writeFiles(folder, { switch: 'off' });
  expect(await regrade({ workspace, runs: ['again'], sandbox: 'none' })).toMatchObject({
    patches: 1,
    changed: [{ solved: false }],
  });
  expect(await resultOf('again')).toMatchObject({
    solved: false,
    is_flaky: true,
    grade_runs: 6,
    solved_at_submission: null,
  });
  expect(
    await rows('SELECT round, count(*) AS n FROM test_runs WHERE patch_id = $id GROUP BY 1 ORDER BY 1', {
      id: result.patch_id,
    }),
  ).toEqual([
    { round: 0, n: 2 },
    { round: 1, n: 6 },
  ]);
  expect(requests).toHaveLength(1);
  await expect(regrade({ workspace, runs: ['nope'] })).rejects.toThrow(/no run "nope"/);
});

test('two functions of one name are two problems with their own budgets, and a bug has its own modes', {
  tags: ['slow'],
}, async () => {
  const twin = (name: string, sign: string) => ({
    [`twins/${name}.py`]: `def step(n):\n    return n ${sign} 1\n`,
    [`tests/test_${name}.py`]: `from twins.${name} import step\n\ndef test_step():\n    assert step(5) == 5 ${sign} 1\n`,
  });
  await add({
    workspace,
    sources: [newFolder({ 'twins/__init__.py': '', ...twin('up', '+'), ...twin('down', '-') }, 'twins')],
    baselineRuns: 1,
  });
  await select({ workspace, set: 'twins', sql: "FROM functions WHERE repo = 'twins'" });
  await corrupt({ workspace, set: 'twins', method: 'mutate', minFailing: 1 });
  const repair: Script = ({ brief }) => [
    [
      'replace_function',
      {
        file_path: `twins/${/test_(up|down)/.exec(brief)?.[1]}.py`,
        function_name: 'step',
        code: 'def step(n): return 6',
      },
    ],
  ];
  await run('twins', repair, { set: 'twins', testBudget: 2, concurrency: 2 });
  expect(
    await rows("SELECT path, mode, solved, submissions FROM results WHERE run = 'twins' ORDER BY path"),
  ).toEqual([
    { path: 'twins/down.py', mode: 'discovery', solved: false, submissions: 2 },
    { path: 'twins/up.py', mode: 'discovery', solved: true, submissions: 1 },
  ]);
  const options = { workspace, set: 'twins', agents: ['oracle'] };
  expect((await dryRun({ ...options, mode: 'all' })).map(({ mode }) => mode)).toEqual([
    'targeted',
    'discovery',
  ]);
  await expect(sweep({ ...options, mode: 'remove' })).rejects.toThrow(/no removals/);
});
