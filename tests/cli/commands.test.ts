import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test, vi } from 'vitest';
import { cli, startCli } from '../support/cli.js';
import { contentsOf, newFolder, newPath } from '../support/folders.js';

const workspace = newPath();
const project = newFolder({
  'lib.py': 'def short(): return 1\n\ndef long(x):\n    if x:\n        return short()\n',
});
const QUERY = 'SELECT qualname, cyclomatic, 1 / 3 AS third, count(*) OVER () AS n FROM functions ORDER BY 1';

beforeAll(async () => {
  for (const args of [['add', project], ['analyze'], ['select', 'taken', '--sql', 'FROM functions']]) {
    expect(await cli(workspace, ...args)).toMatchObject({ code: 0 });
  }
});

test('sql writes every format, with numbers as numbers', async () => {
  const expected = [
    { qualname: 'long', cyclomatic: 2, third: 1 / 3, n: 2 },
    { qualname: 'short', cyclomatic: 1, third: 1 / 3, n: 2 },
  ];
  const output = async (...args: string[]) => (await cli(workspace, 'sql', ...args)).stdout;
  expect(JSON.parse(await output(QUERY, '--json'))).toEqual(expected);
  expect(
    (await output(QUERY, '--format', 'jsonl'))
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line)),
  ).toEqual(expected);
  expect(await output(QUERY, '--format', 'csv')).toBe(
    `qualname,cyclomatic,third,n\nlong,2,${1 / 3},2\nshort,1,${1 / 3},2\n`,
  );
  expect(await output(QUERY)).toMatch(/^long +2 +0\.3333 +2$/m);
  const tex = newPath('out.tex');
  await output(QUERY, '--out', tex);
  expect(readFileSync(tex, 'utf8')).toContain('\nlong & 2 & 0.333 & 2 \\\\\n');
  const file = newPath('out.parquet');
  await output(
    join(newFolder({ 'q.sql': Buffer.from(`\uFEFF-- mine\r\n${QUERY};\r\n`, 'utf16le') }), 'q.sql'),
    '--out',
    file,
  );
  expect(
    JSON.parse(await output('FROM read_parquet($file)', '--param', `file=${file}`, '--format', 'json')),
  ).toEqual(expected);
  expect(await output(QUERY, '--format', 'parquet')).toMatch(/^PAR1[\s\S]*PAR1$/);
});

test('status names the next step, and makes no workspace', async () => {
  expect(JSON.parse((await cli(workspace, 'status', '--json')).stdout)).toMatchObject({
    repos: [{ repo: 'project', functions: 2 }],
    next: 'breakpoint corrupt taken',
  });
  const absent = newPath();
  expect((await cli(absent, 'status')).stdout).toContain('Next: breakpoint add');
  expect(existsSync(absent)).toBe(false);
});

test('doctor gives the fix for each missing program', async () => {
  const { code, stdout } = await startCli(workspace, ['doctor'], { PATH: newFolder({}) }).finished;
  expect(code).toBe(1);
  expect(stdout).toMatch(
    /failed +python.*\n +Fix: Install Python[\s\S]*warning git.*\n +Fix:[\s\S]*warning bubblewrap.*\n +Fix:.*bubblewrap/,
  );
  expect(await cli(workspace, 'doctor')).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/^ok +python/),
  });
});

test.each([
  [['add', 'no/such/place'], /no folder "no\/such\/place"\. Give a folder/],
  [['add', newFolder({ 'README.md': '' })], /holds no Python files\. Give the folder/],
  [['add'], /nothing to add/],
  [['analyze', 'nope'], /no repository "nope"\. Use one of: project/],
  [['analyze', '--jobs', '0'], /--jobs must be a whole number/],
  [['sql', 'SELECT nope FROM functions'], /"nope" not found[\s\S]*breakpoint sql schema/],
  [['sql', 'SELECT 1', '--format', 'xml'], /Allowed choices/],
  [['select', 's', '--sql', 'SELECT repo FROM functions'], /must return function_id or problem_id/],
  [['select', 's', '--sql', 'FROM functions WHERE failing_tests > 1'], /no rows.*breakpoint screen/],
  [['select', 's', '--sql', "SELECT 'x' AS function_id"], /cannot be selected, such as x/],
  [['select', 's', '--sql', 'FROM functions', '--stratify', 'nope'], /no column "nope"/],
  [['select', 'taken', '--sql', 'FROM functions LIMIT 1'], /already exists/],
  [['corrupt', 'nope'], /no set "nope".*Use one of: taken/],
  [['eval', 'nope', '--agent', 'oracle'], /no set "nope"/],
  [['eval', 'taken', '--agent', 'gpt'], /no agent "gpt"/],
  [['eval', 'taken', '--agent', 'openai:m'], /OPENAI_API_KEY/],
  [['eval', 'taken', '--agent', 'oracle'], /no problems.*breakpoint corrupt taken/],
  [['plot', 'agents'], /no graded attempts/],
  [['frobnicate'], /unknown command/],
])('%j exits 2 with one message, and stores nothing', async (args, message) => {
  const before = contentsOf(join(workspace, 'records'));
  const { code, stdout, stderr } = await cli(workspace, ...args);
  expect(stderr).toMatch(message);
  expect(stderr.match(/^error: /gm)).toHaveLength(1);
  expect(stderr).not.toMatch(/^\s+at /m);
  expect([code, stdout]).toEqual([2, '']);
  expect(contentsOf(join(workspace, 'records'))).toEqual(before);
});

test('SIGTERM in the middle of a suite leaves the checkout untouched, and no work tree', async () => {
  const hanging = newFolder({
    'lib.py': 'def f(): pass\n',
    'test_lib.py': 'import time\ndef test_f():\n    open("running", "w")\n    time.sleep(120)\n',
  });
  const [before, place, temporary] = [contentsOf(hanging), newPath(), newFolder({})];
  await cli(place, 'add', hanging);
  const { child, finished } = startCli(place, ['screen'], { TMPDIR: temporary });
  const isRunning = () =>
    readdirSync(temporary).some((name) => existsSync(join(temporary, name, 'repo/running')));
  await vi.waitUntil(isRunning, { timeout: 150_000, interval: 100 });
  child.kill('SIGTERM');
  expect(await finished).toMatchObject({
    code: 143,
    stderr: expect.stringContaining('the same command resumes'),
  });
  expect(readdirSync(temporary).filter((name) => name.startsWith('breakpoint-'))).toEqual([]);
  expect(contentsOf(hanging)).toEqual(before);
});
