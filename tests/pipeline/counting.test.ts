// Which attempts count, and for whom.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test, vi } from 'vitest';
import { neverStarted } from '../../src/agents/shell/never-started.js';
import { dryRun } from '../../src/import/answers/evaluate.js';
import { add, corrupt, importResults, plot, type SweepOptions, select, sweep } from '../../src/index.js';
import { newFolder, writeFiles } from '../support/folders.js';
import { scriptedModel } from '../support/model-server.js';
import { SANDBOX } from '../support/sandbox.js';
import { DISCOUNT, shopSet } from '../support/shop-set.js';
import { fileOf, statsOf } from '../support/studies.js';

const { workspace, rows, make } = shopSet();
const BASE = { workspace, set: 'one', sandbox: SANDBOX, gradeRuns: 1 } as const;
const run = async (agent: string, options: Partial<SweepOptions> = {}) =>
  (await sweep({ ...BASE, agents: [agent], ...options })).runs[0];
const nameOf = async (agent: string, options: Partial<SweepOptions> = {}) =>
  (await dryRun({ ...BASE, agents: [agent], ...options }))[0];
const SHUT = SANDBOX === 'none' ? { openNetwork: true } : { network: false };

beforeAll(async () => {
  vi.stubEnv('OPENAI_API_KEY', 'dummy-key-for-tests');
  await make();
});

const TRACEBACK =
  'Traceback (most recent call last):\n  File "/m/fix.py", line 1, in <module>\n    import x\n';

test.each<[string, string, number, boolean]>([
  ['git init && my-agent; pytest', 'Initialized\n/bin/sh: 1: my-agent: not found\n1 failed', 1, true],
  ['my-agent || true', 'sh: 1: my-agent: not found\n', 0, true],
  ['cd /opt/agent && ./run', "sh: 1: cd: can't cd to /opt/agent", 2, true],
  ['python /m/fix.py', "python: can't open file '/m/fix.py': [Errno 2]", 2, true],
  ['python /m/fix.py', `${TRACEBACK}ImportError: x`, 1, true],
  ['python /m/fix.py', '  File "/m/fix.py", line 1\n    (\nSyntaxError: x', 1, true],
  ['sh try.sh', 'try.sh: 2: mini: not found', 127, true],
  ['sh try.sh', 'try.sh: 1: ruff: not found\n1 failed', 1, false],
  ['rg x || grep x; pytest', 'sh: 1: rg: not found\n1 failed', 1, false],
  ['fix; pytest || notify failed', '1 failed\nsh: 1: notify: not found', 127, false],
  ['python /m/fix.py', `${TRACEBACK}  File "/work/repo/x.py", line 1, in <module>\nImportError: y`, 1, false],
  ['python /m/fix.py', '    File "/m/fix.py", line 1\n'.repeat(60), 1, false],
  ['pytest', 'E   ModuleNotFoundError: x\n1 error', 2, false],
])('%j printed %j and ended with %i: never started is %s', (line, output, exitCode, expected) => {
  expect(neverStarted({ line, output, exitCode, isIdle: true, onlyRefused: [] }) !== undefined).toBe(
    expected,
  );
});

test("a refused request is an error only where it could have been for the agent's model", () => {
  const after = (request: string) =>
    neverStarted({ line: 'a', output: '', exitCode: 1, isIdle: true, onlyRefused: [request] });
  expect([after('CONNECT api.example.com:443'), after('CONNECT pypi.org:443')]).toEqual([
    expect.stringContaining('--allow-host'),
    undefined,
  ]);
});

test('a command that gives up has failed, and an edit to its mounted file makes another agent', async () => {
  const folder = newFolder({ 'lib/fix.sh': 'exit 1' });
  const [agent, options] = [`command:sh ${folder}/lib/fix.sh`, { ...SHUT, mount: [folder] }];
  expect(await run(agent, options)).toMatchObject({ graded: 1, errors: 0, solve_rate: 0 });
  expect(await rows('SELECT stop_reason, tool_calls FROM results')).toEqual([
    { stop_reason: 'nonzero_exit', tool_calls: null },
  ]);
  writeFiles(folder, { '__pycache__/x.pyc': 'x' });
  expect(await nameOf(agent, options)).toMatchObject({ to_make: 0 });
  expect(await nameOf(agent, { ...options, agentVersion: '2' })).toMatchObject({ to_make: 1 });
  writeFiles(folder, { 'lib/fix.sh': 'exit 2' });
  expect(await nameOf(agent, { ...options, run: 'new' })).toMatchObject({ to_make: 1 });
});

test("a module's local imports are part of it, and more --grade-runs grade a stored patch further", async () => {
  const folder = newFolder({
    'agent.mjs': "export { default } from './lib/a.mjs';",
    'lib/a.mjs':
      "import code from '../code.mjs';\nexport default (task) => task.call('submit_attempt', { code });",
    'code.mjs': `export default ${JSON.stringify(DISCOUNT)};`,
  });
  const agent = `module:${join(folder, 'agent.mjs')}`;
  const testRuns = async () => (await rows('FROM test_runs WHERE solved')).length;
  await run(agent);
  expect(await testRuns()).toBe(1);
  for (const _ of [1, 2]) await run(agent, { gradeRuns: 3 });
  expect(await testRuns()).toBe(3);
  writeFiles(folder, { 'code.mjs': 'export default "";' });
  expect(await nameOf(agent)).toMatchObject({ to_make: 1 });
});

test('a second server is a second run, and a named run does not follow it to another model', async () => {
  const serve = (model: string) =>
    scriptedModel(() => ({ json: { model, choices: [{ message: { content: 'No.' } }] } }));
  const [good, bad] = [await serve('large'), await serve('small')];
  const first = await run('openai:local', { baseUrl: good.baseUrl, maxIterations: 1 });
  const moved = { baseUrl: bad.baseUrl, maxIterations: 1 };
  expect((await run('openai:local', moved)).run).not.toBe(first.run);
  expect(bad.requests).toHaveLength(1);
  await expect(run('openai:local', { ...moved, run: first.run })).rejects.toThrow(
    'finished on another endpoint',
  );
  await expect(run('openai:local', { ...moved, run: first.run, samples: 2 })).rejects.toThrow(
    /now answers as "small".*made by "large"/,
  );
});

test('the figures of tools and failures hold the numbers of their tables', async () => {
  const valuesOf = async (figure: string) =>
    JSON.parse(readFileSync((await plot({ workspace, figure, format: 'json' })).path, 'utf8')).data.values;
  const [{ calls }] = await rows('SELECT count(*) AS calls FROM tool_calls');
  expect(await valuesOf('tools')).toMatchObject([{ column: 'submit_attempt', value: calls }]);
  const table = await statsOf(workspace, {
    by: ['solver'],
    outcome: "failure_kind IS NOT DISTINCT FROM 'no_submission'",
  });
  expect((await valuesOf('failures')).map(({ value }) => value)).toEqual(table.rows.map(({ rate }) => rate));
});

test.each<[string, Partial<SweepOptions>, string]>([
  ['command:true', { budgets: [{ testBudget: 1 }] }, '--budgets does nothing for the agent command'],
  ['command:true', { temperature: 0 }, '--temperature does nothing'],
  ['openai:m', { network: false }, '--no-network does nothing'],
  ['anthropic:m', { api: 'chat' }, '--api does nothing'],
  ['search', { forbidTools: ['bash'] }, '--forbid-tools does nothing'],
  ['search', { budgets: [{ testBudget: 1 }], testBudget: 2 }, '--budgets replaces --test-budget'],
])('%s with %j is refused', async (agent, options, message) => {
  await expect(run(agent, options)).rejects.toThrow(message);
});

test('a problem with several corruptions has the largest metrics and scores of its functions', async () => {
  await select({ workspace, set: 'two', sql: "FROM functions WHERE qualname IN ('discount', 'total')" });
  await corrupt({ workspace, set: 'two', multi: 2, minFailing: 1 });
  await select({ workspace, set: 'again', sql: "FROM problems WHERE set_name = 'two'" });
  const columns = ['code_line_count', 'in_degree', 'harmonic', 'difficulty'];
  const [largest] = await rows(
    `SELECT ${columns.map((name) => `max(${name}) AS ${name}`)} FROM set_members WHERE set_name = 'two'`,
  );
  expect(await rows(`SELECT ${columns} FROM problems WHERE n_corruptions = 2`)).toEqual([largest, largest]);
});

test('percentiles that were frozen at different times are put on one scale', { tags: ['slow'] }, async () => {
  const long = Array.from({ length: 9 }, (_, at) => `def f${at}():\n${'    x = 1\n'.repeat(9)}`).join('');
  await add({ workspace, sources: [newFolder({ 'big/__init__.py': long }, 'big')] });
  await select({ workspace, set: 'later', sql: "FROM functions WHERE qualname = 'total'" });
  await corrupt({ workspace, set: 'later', minFailing: 2 });
  for (const [set, qualname] of [
    ['one', 'discount'],
    ['later', 'total'],
  ]) {
    const [{ problem_id }] = await rows('FROM problems WHERE set_name = $set AND qualname = $qualname', {
      set,
      qualname,
    });
    await importResults({
      workspace,
      set,
      run: set + 1,
      files: [fileOf([{ agent: 'x', problem_id, solved: 1 }])],
    });
  }
  const scoresOf = async (options: object) =>
    (await statsOf(workspace, { by: ['difficulty'], where: "agent = 'x'", ...options })).rows
      .map(({ difficulty }) => difficulty)
      .sort();
  const today = await rows(
    "SELECT difficulty FROM functions WHERE qualname IN ('discount', 'total') ORDER BY 1",
  );
  expect(await scoresOf({})).toEqual(today.map(({ difficulty }) => difficulty));
  const [frozen] = await rows("FROM problems WHERE set_name = 'one'");
  expect(await scoresOf({ set: 'one' })).toEqual([frozen.difficulty]);
  expect(frozen.difficulty).toBeGreaterThan(Number(today[0].difficulty));
});
