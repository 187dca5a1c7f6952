// Breakpoint's files and commands, with real pytest. A model's replies are scripted.
import { execSync } from 'node:child_process';
import { readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { add, importProblems, importResults, sql } from '../../src/index.js';
import { startCli } from '../support/cli.js';
import { newFolder, newPath } from '../support/folders.js';
import { scriptedModel } from '../support/model-server.js';
import { SANDBOX } from '../support/sandbox.js';
import { fileOf } from '../support/studies.js';

const TILL = {
  'till/__init__.py': '',
  'till/other.py': 'def net(cents):\n    return cents\n',
  'till/sums.py': `
    from typing import overload


    def gross(cents):
        tax = cents // 5
        if cents > 1000:
            tax += 1
        return cents + tax


    @overload
    def net(cents: int): ...
    def net(cents):
        return gross(cents) - 1


    def unused():
        return 1


    class Box:
        def __init__(self):
            self.cents = 1

        def doubled(self):
            return 2 * self.cents

        @property
        def size(self):
            return 1

        @size.setter
        def size(self, value):
            pass
    `,
  'tests/test_sums.py': `
    import pytest
    from till import other
    from till.sums import Box, gross, net


    @pytest.mark.parametrize("cents", [5, 10, 15, 20, 25])
    def test_gross(cents):
        assert gross(cents) == cents * 1.2


    def test_net():
        assert (net(5), other.net(5)) == (5, 5)


    def test_box():
        assert Box().doubled() == 2
    `,
};

const workspace = newPath();
const checkout = newFolder(TILL, 'till');
const rows = async (query: string, place = workspace) => (await sql({ workspace: place, query })).rows;
const repo = {
  name: 'till',
  path: '/nowhere/till',
  code_path: 'till/',
  url: `file://${checkout}`,
  commit: '',
  test_command: 'source venv/bin/activate && ./venv/bin/pytest',
};
const problem = (function_name: string, more = {}) => ({
  repo,
  fpath: 'till/sums.py',
  function_name,
  test_info: { failed: 9 },
  complexity_info: null,
  corruption: {},
  ...more,
});
const run = (place: string, ...args: string[]) =>
  startCli(place, [...args, '--sandbox', SANDBOX], { OPENAI_API_KEY: 'dummy' }).finished;

beforeAll(() => {
  const git = 'git -c user.name=t -c user.email=t@example.com';
  repo.commit = execSync(`git init -q && git add -A && ${git} commit -qm One && git rev-parse HEAD`, {
    cwd: checkout,
  })
    .toString()
    .trim();
  execSync(`git rm -q till/sums.py && ${git} commit -qm Two`, { cwd: checkout });
});

test('each problem is fetched at its commit and validated again, and the rest are reported', async () => {
  const problems = [
    problem('gross', { complexity_info: { cyclomatic: 7, centrality: { harmonic: null, degree: 3 } } }),
    problem('Box.doubled', {
      corruption: { code: '    def doubled(self):\n        return 3 * self.cents\n', score: 0 },
    }),
    problem('net'),
    problem('net', { fpath: 'till/other.py', corruption: null }),
    problem('Box'),
    problem('Box', {
      corruption: {
        code: 'class Box:\n  def __init__(self):\n    self.cents = 4\n  def doubled(self):\n    return 2 * self.cents\n',
      },
    }),
    problem('unused'),
    problem('Box.size'),
    problem('gone'),
    problem('gross', { corruption: { code: 'def gross(:' } }),
    problem('f', { repo: { name: 'lost', path: '/nowhere' } }),
  ];
  const file = fileOf(`[\n${problems.map((one) => JSON.stringify(one)).join(',\n')}]`, 'published.jsonl');
  // The user's own repository of that name is at a later commit, and must stay so.
  const [own] = (await add({ workspace, sources: [checkout] })).repos;
  const { files, failures } = await importProblems({ workspace, files: [file], sandbox: SANDBOX });
  expect(files[0]).toMatchObject({ set_name: 'published', in_file: 11, problems: 6, added: 6 });
  expect(files[0].rejected.map(({ line, rejection }) => `${line} ${rejection}`)).toEqual([
    '8 too_few_failing',
    '9 ambiguous_function',
    '10 no_such_function',
    '11 invalid',
    '12 repo_failed',
  ]);
  expect(failures).toMatchObject([{ repo: 'lost', message: expect.stringContaining('--repo lost=FOLDER') }]);
  expect(await rows("SELECT snapshot FROM repos WHERE repo = 'till'")).toEqual([{ snapshot: own.snapshot }]);
  expect(await rows('FROM breakpoint_problems JOIN problems USING (problem_id) ORDER BY line')).toMatchObject(
    [
      {
        method: 'remove',
        failing_tests: 6,
        their_failing_tests: 9,
        cyclomatic: 2,
        their_cyclomatic: 7,
        their_degree: 3,
      },
      { method: 'written', qualname: 'Box.doubled', failing_tests: 1 },
      { qualname: 'net', ordinal: 1 },
      { path: 'till/other.py' },
      { method: 'remove', n_corruptions: 2 },
      { method: 'written', n_corruptions: 1, qualname: 'Box.__init__' },
    ],
  );
  expect((await importProblems({ workspace, files: [file], sandbox: SANDBOX })).files[0]).toMatchObject({
    problems: 6,
    added: 0,
  });
});

test("Breakpoint's results find those problems, and a name that fits two is refused", async () => {
  const config = { model_name: 'm', mode: 'remove' };
  const results = (...lines: [string, object][]) => [
    fileOf(
      lines
        .map(([name, metadata]) => JSON.stringify({ problem: name, score: 1, metadata, config }))
        .join('\n'),
    ),
  ];
  await expect(
    importResults({ workspace, files: results(['net', { repo_path: '/x/till' }]) }),
  ).rejects.toThrow('the name net fits 2 problems');
  await importResults({
    workspace,
    files: results(
      ['net', { repo_path: '/tmp/copy', file_path: '/tmp/copy/till/other.py' }],
      ['Box', {}],
      ['gross', { repo_path: '/x/till/' }],
    ),
  });
  expect(await rows('SELECT set_name, path, failing_tests FROM results ORDER BY ALL')).toEqual([
    { set_name: 'published', path: 'till/other.py', failing_tests: 1 },
    { set_name: 'published', path: 'till/sums.py', failing_tests: 1 },
    { set_name: 'published', path: 'till/sums.py', failing_tests: 6 },
  ]);
});

test('eval --data combines problems with --multi, and refills --n_problems', { tags: ['slow'] }, async () => {
  const file = fileOf(
    JSON.stringify(['gross', 'net', 'unused', 'gone', 'Box.doubled'].map((name) => problem(name))),
    'few.json',
  );
  const output = newPath('run.jsonl');
  const done = await run(
    workspace,
    'eval',
    '--data',
    file,
    '--model',
    'oracle',
    'noop',
    '--mode',
    'remove',
    '--n_problems',
    '3',
    '--multi',
    '2',
    '--output',
    output,
  );
  expect(done.code, done.stderr).toBe(0);
  const lines = readFileSync(output, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(
    lines.map((line) => line.perfect_solves ?? line.metadata.corruption_functions.toSorted().join()),
  ).toEqual([0, 'gross,net', 1, 'gross,net']);
});

test('cache, corruptall and eval work as in Breakpoint, and their files can move to another workspace', {
  tags: ['slow'],
}, async () => {
  const [first, second, folder] = [newPath(), newPath(), dirname(newPath())];
  const source = newFolder(TILL, 'till');
  const cached = await run(
    first,
    '--dump_file',
    join(folder, 'p.json'),
    'cache',
    '--repo_path',
    source,
    '--code_path',
    'till/',
    '--num_functions',
    '3',
    '--num_workers',
    '2',
  );
  expect(cached.code, cached.stderr).toBe(0);
  expect(JSON.parse(readFileSync(join(folder, 'p.json'), 'utf8'))).toMatchObject([
    {
      fpath: 'till/sums.py',
      function_name: 'gross',
      corruption: null,
      test_info: { failed: 6 },
      repo: { name: 'till', code_path: 'till', stats: { files_count: 3 } },
    },
  ]);
  const code = (tax: string) => `def gross(cents):\n    return cents + ${tax}\n`;
  const { baseUrl, requests } = await scriptedModel(({ tools }) => {
    const tool = tools.at(-1).function.name;
    return [
      [
        tool,
        {
          code: code(tool === 'submit_bug' ? 'cents // 4 + 1' : 'cents // 5'),
          ...(tool === 'replace_function' && { file_path: 'till/sums.py', function_name: 'gross' }),
        },
      ],
    ];
  });
  const model = ['--model', 'scripted', '--base-url', baseUrl];
  const corrupted = await run(
    first,
    'corruptall',
    '--input_json',
    join(folder, 'p.json'),
    '--output',
    join(folder, 'bugs.json'),
    '--num_corruptions',
    '-1',
    ...model,
  );
  expect(corrupted.code, corrupted.stderr).toBe(0);

  const moved = `${folder}-moved`;
  renameSync(folder, moved);
  const output = join(moved, 'run.jsonl');
  const args = [
    'eval',
    ...model,
    '--data',
    join(moved, 'bugs.json'),
    '--workers',
    '15',
    '--max_iterations',
    '16',
    '--test_budget',
    '4',
    '--n_problems',
    '10',
    '--output',
    output,
  ];
  const evaluated = await run(second, ...args);
  expect(evaluated.code, evaluated.stderr).toBe(0);
  const written = readFileSync(output, 'utf8');
  const config = { model_name: 'scripted', max_iterations: 16, test_budget: 4 };
  expect(
    written
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line)),
  ).toMatchObject([
    { total_problems: 1, perfect_solve_rate: 1, config: { ...config, mode: 'remove' } },
    {
      problem: 'gross',
      score: 1,
      metadata: { tool_usage: [{ tool: 'submit_attempt', args: { func_code: code('cents // 5') } }] },
    },
    { total_problems: 1, config: { mode: 'discovery' } },
    { metadata: { right_function: true, tool_usage: [{ args: { func_name: 'gross' } }] } },
  ]);
  const asked = requests.length;
  const theirs = '{"total_problems": 0, "config": {"model_name": "earlier"}}\n';
  writeFileSync(output, theirs + written);
  expect((await run(second, ...args)).code).toBe(0);
  expect([requests.length, readFileSync(output, 'utf8')]).toEqual([asked, theirs + written]);
  const removals = "SELECT DISTINCT problem_id FROM problems WHERE method = 'remove'";
  expect(await rows(removals, second)).toEqual(await rows(removals, first));
});
