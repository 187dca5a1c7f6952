import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { evaluate, importProblems, importResults, sql } from '../../src/index.js';
import { licenceOf } from '../../src/repos/licence.js';
import { cli } from '../support/cli.js';
import { exportedShop } from '../support/exported-shop.js';
import { contentsOf, newPath, writeFiles } from '../support/folders.js';

const { workspace, rows, make, exported } = exportedShop();
const linesOf = (path: string) =>
  readFileSync(path, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

beforeAll(async () => {
  await make();
  for (const agent of ['oracle', 'noop'])
    await evaluate({ workspace, set: 'mixed', agent, run: agent, samples: 2 });
});

test("a Harbor task's test script gives 0 before its solution and 1 after it, whatever is done to the tests", async () => {
  const folder = await exported('harbor');
  const [environment] = readdirSync(join(workspace, 'cache', 'environments'));
  const PATH = `${join(workspace, 'cache', 'environments', environment, 'venv', 'bin')}:${process.env.PATH}`;
  const tasks = readdirSync(folder).filter((name) => !name.startsWith('.'));
  expect(tasks.length).toBe((await rows("FROM problems WHERE set_name = 'mixed'")).length);
  for (const task of tasks.map((name) => join(folder, name))) {
    const env = { PATH, APP_DIR: newPath('app'), LOGS_DIR: newPath('logs') };
    cpSync(join(task, 'environment', 'repo'), env.APP_DIR, { recursive: true });
    const reward = (): string => {
      execFileSync(join(task, 'tests', 'test.sh'), { env });
      return readFileSync(join(env.LOGS_DIR, 'reward.txt'), 'utf8');
    };
    const skipAll = 'def pytest_runtest_call(item):\n    item.runtest = lambda: None\n';
    writeFiles(env.APP_DIR, {
      'conftest.py': skipAll,
      'src/shop/conftest.py': skipAll,
      'tests/test_prices.py': 'def test_total(): pass\n',
    });
    expect(reward()).toBe('0\n');
    execFileSync(join(task, 'solution', 'solve.sh'), { env });
    expect(reward()).toBe('1\n');
  }
});

test('what a Harbor agent gets holds neither the answer nor a held-out test', async () => {
  const folder = await exported('harbor');
  const held = await rows('FROM problem_failures JOIN problems USING (problem_id) WHERE is_held_out');
  expect(held.length).toBeGreaterThan(0);
  for (const { problem_id, test_id, path } of held) {
    const task = join(folder, `shop-${problem_id}`);
    const given = [
      ...Object.values(contentsOf(join(task, 'environment'))),
      readFileSync(join(task, 'instruction.md'), 'utf8'),
    ];
    expect(given.join('\n')).not.toMatch(new RegExp(`\\b${/::(\w+)/.exec(test_id)[1]}\\b`));
    expect(given).not.toContain(readFileSync(join(task, 'solution', 'files', path), 'latin1'));
  }
});

test("SWE-smith's patches apply to the copied code, and the instances import as the functions that were broken", async () => {
  const folder = await exported('swe-smith');
  const instances = linesOf(join(folder, 'instances.jsonl'));
  for (const { patch, FAIL_TO_PASS, PASS_TO_PASS } of instances) {
    execFileSync('git', ['apply', '--check'], { cwd: join(folder, 'repos', 'shop'), input: patch });
    expect(new Set([...FAIL_TO_PASS, ...PASS_TO_PASS]).size).toBe(6);
  }
  const card = readFileSync(join(folder, 'README.md'), 'utf8');
  expect(card).toMatch(/\| shop \| A local folder at \w{40} .*\| None stated \|/);
  expect(card).not.toContain(workspace.split('/').slice(0, 3).join('/'));
  const other = newPath();
  const { files } = await importProblems({
    workspace: other,
    files: [join(folder, 'instances.parquet')],
    clone: false,
  });
  expect(files[0]).toMatchObject({ format: 'swe-smith', matches: { exact: instances.length } });
  const columns = 'SELECT problem_id, failing_tests, patch_lines, patch_bytes FROM problems';
  expect((await sql({ workspace: other, query: `${columns} ORDER BY 1` })).rows).toEqual(
    await rows(`${columns} WHERE set_name = 'mixed' ORDER BY 1`),
  );
  expect(
    (await sql({ workspace: other, query: 'SELECT problem_id, qualname FROM task_functions ORDER BY ALL' }))
      .rows,
  ).toEqual(
    await rows(
      "SELECT problem_id, qualname FROM problem_parts SEMI JOIN (FROM problems WHERE set_name = 'mixed') USING (problem_id) ORDER BY ALL",
    ),
  );
});

test.each([
  ['breakpoint', (out: string) => [out]],
  ['py-irt', (out: string) => [out]],
  ['samples', (out: string) => ['oracle', 'noop'].map((run) => join(out, run, 'summary.json'))],
] as const)('results in the format %s come back with the same verdicts', async (format, filesOf) => {
  const other = newPath();
  await importResults({ workspace: other, files: filesOf(await exported(format, { results: true })) });
  const query = "SELECT split_part(run, '#', 1) AS run, problem_id, solved FROM results ORDER BY ALL";
  expect((await sql({ workspace: other, query })).rows).toEqual(await rows(query));
});

test("the passing instances of a run are SWE-bench's predictions, one for each solved problem", async () => {
  const folder = await exported('samples', { runs: ['oracle'] });
  const passing = linesOf(join(folder, 'passing_instances.jsonl'));
  expect(passing.map(({ instance_id }) => ({ problem_id: instance_id }))).toEqual(
    await rows("SELECT problem_id FROM problems WHERE set_name = 'mixed' ORDER BY 1"),
  );
  const [{ instance_id, model_patch }] = passing;
  const { patch_hash } = JSON.parse(readFileSync(join(folder, 'summary.json'), 'utf8'))
    .instances_without_flaky_tests[instance_id][0];
  expect(JSON.parse(readFileSync(join(folder, 'patch_hash_to_patch.json'), 'utf8'))[patch_hash]).toBe(
    model_patch,
  );
  for (const path of [
    `trajectories/${instance_id}/1.json`,
    `logs/instances_without_flaky_tests/${instance_id}/${patch_hash}.eval.log`,
  ])
    expect(existsSync(join(folder, path)), path).toBe(true);
});

test("an export replaces an earlier one, and never a user's files", async () => {
  const out = await exported('swe-smith');
  await exported('harbor', { out });
  writeFileSync(join(out, 'notes.txt'), 'Mine');
  const before = contentsOf(out);
  await expect(exported('swe-smith', { out })).rejects.toThrow(
    'holds files that were not written by an export',
  );
  expect(contentsOf(out)).toEqual(before);
  const edited = await exported('swe-smith');
  writeFileSync(join(edited, 'README.md'), readFileSync(join(edited, 'README.md')).reverse());
  await expect(exported('swe-smith', { out: edited })).rejects.toThrow('that have been edited');
});

test.each([
  [['mixed', '--format', 'swe'], 'Use one of: breakpoint, swe-smith'],
  [['gone', '--format', 'harbor'], 'There is no set "gone"'],
  [['nowhere', '--format', 'py-irt'], 'There are no results'],
  [['mixed', '--format', 'samples', '--run', 'x'], 'has no run "x"'],
  [['mixed', '--format', 'harbor', '--results'], 'holds problems, not results'],
])('export %j is refused, and writes nothing', async (args, message) => {
  const out = newPath();
  expect(await cli(workspace, 'export', ...args, '--out', out)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(message),
  });
  expect(existsSync(out)).toBe(false);
});

test.each([
  [{ 'PKG-INFO': 'Name: a\nLicense-Expression: BSD-3-Clause\n' }, 'BSD-3-Clause'],
  [{ 'pyproject.toml': '[project]\nlicense = {text = "MIT"}' }, 'MIT'],
  [
    {
      'PKG-INFO':
        'License: Copyright 2010\n        All the text\nClassifier: License :: OSI Approved :: BSD License\n',
    },
    'BSD License',
  ],
  [{ 'setup.py': "setup(license='GPLv3')" }, 'GPLv3'],
  [{ 'PKG-INFO': 'License: UNKNOWN\n' }, null],
])('a licence is taken as it is declared: %j', (files, declared) => {
  const tree = {
    text: (path: string) => files[path] ?? '',
    files: () => ['LICENSE.txt', 'license_checks/a/b.py'],
  };
  expect(licenceOf(tree)).toEqual({ declared, files: ['LICENSE.txt'] });
});
