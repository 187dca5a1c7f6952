// A study with splits, regions, own columns and results, made by an author whose machine has much to hide.
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import {
  add,
  corrupt,
  evaluate,
  exportSet,
  importFeatures,
  importProblems,
  importResults,
  select,
  verify,
} from '../../src/index.js';
import { filesWith, rewritten, rowsIn } from '../support/bundles.js';
import { cli } from '../support/cli.js';
import { newFolder, newPath, writeFiles } from '../support/folders.js';
import { fileOf, statsOf } from '../support/studies.js';

const TOKEN = 'tok-0123456789-abcdefghij';

const project = (name: string) => ({
  [`${name}.py`]: `
    class Box:
        def __init__(self):
            self._value = 1

        @property
        def value(self):
            return self._value

        @value.setter
        def value(self, value):
            self._value = abs(value)


    def odds(count):
        def odd(number):
            return 2 * number + 1

        return [odd(number) for number in range(count)]


    def total(count):
        numbers = odds(count)
        return sum(numbers)
    `,
  'conftest.py': '',
  '.env': `API_KEY=${TOKEN}`,
  'tests/test_all.py': `
    import os
    from ${name} import Box, odds, total

    def test_get(): assert Box().value == 1, dict(os.environ)
    def test_set():
        box = Box()
        box.value = -2
        assert box.value == 2
    def test_odds(): assert odds(2) == [1, 3]
    def test_more_odds(): assert odds(3) == [1, 3, 5]
    def test_total(): assert total(2) == 4
    def test_larger_total(): assert total(3) == 9
    `,
});

describe('a published study', { tags: ['slow'] }, () => {
  const home = newPath('alice-private');
  const [workspace, reader] = [join(home, 'workspace'), newPath()];
  const BOTH = "set_name IN ('study-train', 'study-test')";
  const exported = async (set: string, more = {}): Promise<string> =>
    (await exportSet({ workspace, set, format: 'bundle', out: newPath('out'), ...more })).paths[0];
  const expectSame = async (other: string, query: string): Promise<void> => {
    const expected = await rowsIn(workspace, query);
    expect(expected.length).toBeGreaterThan(0);
    expect(await rowsIn(other, query)).toEqual(expected);
  };
  let bundle: string;

  beforeAll(async () => {
    vi.stubEnv('DEPLOY_TOKEN', TOKEN);
    writeFiles(home, {
      'needs.txt': 'pytest==8.3.5',
      'agent.sh': `echo ${home}/notes $DEPLOY_TOKEN | tee log.txt; pwd; command -v python`,
    });
    const sources = ['left', 'right'].map((name) => writeFiles(join(home, name), project(name)));
    await add({
      workspace,
      sources,
      baselineRuns: 1,
      install: `pip install -r ${home}/needs.txt`,
      env: ['DEPLOY_TOKEN'],
    });
    await add({
      workspace,
      sources: [writeFiles(join(home, 'unpublished'), { 'a.py': 'def secret_plan(): return 1' })],
    });
    await importFeatures({
      workspace,
      sql: 'SELECT function_id, length(source) / 7 AS length FROM function_source',
    });
    const sql = "FROM functions WHERE repo <> 'unpublished'";
    await select({ workspace, set: 'study', sql, stratify: ['length'], bins: 2, perBin: 4, split: 0.5 });
    const making = { workspace, jobs: 1, minFailing: 1 };
    for (const set of ['study-train', 'study-test']) await corrupt({ ...making, set });
    await corrupt({ ...making, set: 'study-test', multi: 2 });
    await corrupt({ ...making, set: 'study-test', scope: 'module', holdOut: 0.5 });
    await importFeatures({
      workspace,
      sql: `SELECT problem_id, 'kind ' || n_corruptions AS kind FROM problems`,
    });
    const agent = {
      agent: `command:sh ${home}/agent.sh`,
      mount: [`${home}/agent.sh`],
      env: ['DEPLOY_TOKEN'],
    };
    await evaluate({ workspace, set: 'study-train', ...agent, run: 'shell', gradeRuns: 1, jobs: 1 });
    const tested = await rowsIn(
      workspace,
      "SELECT 'other' AS agent, problem_id, n_corruptions = 1 AS solved FROM problems WHERE split = 'test'",
    );
    await importResults({
      workspace,
      files: [fileOf(tested.map((row) => ({ ...row, log: `${home}/logs/1.txt` })) as never)],
    });
    bundle = await exported('study', { results: true });
    await importProblems({ workspace: reader, files: [bundle] });
  }, 900_000);
  afterAll(() => void vi.unstubAllEnvs());

  test('comes back with its problems, design, tests, environments and results', async () => {
    expect(
      await rowsIn(
        reader,
        'SELECT DISTINCT split, relation, held_out_share > 0 AS hides FROM problems ORDER BY ALL',
      ),
    ).toEqual([
      { split: 'test', relation: 'region', hides: true },
      { split: 'test', relation: 'related', hides: false },
      { split: 'test', relation: null, hides: false },
      { split: 'train', relation: null, hides: false },
    ]);
    for (const view of ['problems', 'set_members', 'set_cells', 'candidates'])
      await expectSame(
        reader,
        `FROM ${view} WHERE ${BOTH} ORDER BY ${view === 'problems' ? 'problem_id' : view === 'set_members' ? 'function_id' : 'ALL'}`,
      );
    await expectSame(reader, 'FROM held_out_tests ORDER BY ALL');
    await expectSame(
      reader,
      'SELECT repo, frozen, python_version FROM baselines WHERE frozen IS NOT NULL ORDER BY 1',
    );
    await expectSame(
      reader,
      'SELECT run, attempt_id, solved, score, split, weight, failure_kind FROM results ORDER BY ALL',
    );
  });

  test('holds no path, secret or other repository of its author', async () => {
    const secrets = ['alice-private', dirname(home), TOKEN, 'secret_plan'];
    expect(await filesWith(join(workspace, 'records'), secrets)).not.toEqual([]);
    expect(await filesWith(bundle, secrets)).toEqual([]);
    await select({ workspace, set: 'wide', sql: 'FROM functions', count: 1, seed: 1 });
    await corrupt({ workspace, set: 'wide', minFailing: 1, jobs: 1 });
    for (const format of ['bundle', 'swe-smith'])
      expect(await filesWith(await exported('wide', { format }), secrets)).toEqual([]);
  });

  test('is run by a reader with the pinned versions, and without the variables', async () => {
    vi.stubEnv('DEPLOY_TOKEN', undefined);
    const result = await verify({ workspace: reader, set: 'study', jobs: 1 });
    expect(result).toMatchObject({ broken: [], changed: [], held: result.problems });
    const installed = readdirSync(join(reader, 'cache', 'environments'), { recursive: true }).map(String);
    expect(
      installed
        .filter((path) => /\/lib\/.*\/pytest-[\d.]+dist-info$/.test(path))
        .map((path) => path.split('/').at(-1)),
    ).toEqual(Array(2).fill('pytest-8.3.5.dist-info'));
    expect(
      await evaluate({ workspace: reader, set: 'study-test', agent: 'oracle', limit: 1, jobs: 1 }),
    ).toMatchObject({ solve_rate: 1 });
    vi.stubEnv('DEPLOY_TOKEN', TOKEN);
  });

  test('gets a variable only if the reader allows it', async () => {
    const other = newPath();
    const passed = () => filesWith(join(other, 'records', 'repo'), ['"variables"']);
    await importProblems({ workspace: other, files: [bundle] });
    expect(await passed()).toEqual([]);
    await importProblems({ workspace: other, files: [bundle], env: ['DEPLOY_TOKEN'] });
    expect(await passed()).toHaveLength(2);
  });

  test('fails verify if a problem has stopped holding, whatever is stored', async () => {
    const train = await exported('study-train', { results: true });
    const cases = {
      noop_solves: rewritten(train, 'candidate', (problem) => Object.assign(problem, { edits: [] })),
      oracle_fails: rewritten(train, 'baseline', ({ tests }) =>
        Object.assign(tests[0], { id: 'tests/test_all.py::test_gone' }),
      ),
      cannot_run: rewritten(train, 'environment', (body) =>
        Object.assign(body, { python_version: '3.99.0' }),
      ),
    };
    for (const [reason, folder] of Object.entries(cases)) {
      const other = newPath();
      await importProblems({ workspace: other, files: [folder] });
      expect(await cli(other, 'verify', 'study-train', '--jobs', '1')).toMatchObject({
        code: 1,
        stdout: expect.stringContaining(`, ${reason}: `),
      });
    }
  });

  test('as a set of chosen problems, keeps what it took from the sets that stay at home', async () => {
    await select({ workspace, set: 'chosen', sql: `SELECT problem_id FROM problems WHERE ${BOTH}` });
    const [chosen, other] = [await exported('chosen', { results: true }), newPath()];
    await importProblems({ workspace: other, files: [chosen] });
    await expectSame(other, "FROM problems WHERE set_name = 'chosen' ORDER BY problem_id");
    const counts = async (place: string, set?: string) =>
      (await statsOf(place, { set, by: ['split'], pooled: true })).rows.map(({ solved, counted }) => [
        solved,
        counted,
      ]);
    const expected = await counts(workspace, 'chosen');
    expect(await counts(other, 'chosen')).toEqual(expected);
    // The two bundles share their attempts.
    await expect(importProblems({ workspace: other, files: [bundle] })).rejects.toThrow(
      'results of the run "other" in the set "chosen"',
    );
    await importProblems({ workspace: other, files: [await exported('study', { runs: ['shell'] })] });
    await importProblems({ workspace, files: [chosen] });
    expect(await rowsIn(workspace, 'SELECT run FROM runs')).toEqual([{ run: 'shell' }]);
    expect(await counts(other)).toEqual(expected);
    expect(await counts(other, 'study-test')).toEqual(await counts(workspace, 'study-test'));
  });

  test("in Breakpoint's format, keeps its strata, split, weights and scores, and names what the loader finds", async () => {
    await select({ workspace, set: 'all', sql: "FROM functions WHERE repo = 'left'" });
    await corrupt({ workspace, set: 'all', minFailing: 1, jobs: 1 });
    const out = newPath('all.json');
    const { notes } = await exportSet({ workspace, set: 'all', format: 'breakpoint', out });
    expect(notes.join()).toContain('leaves out 1 problem');
    expect(
      JSON.parse(readFileSync(out, 'utf8'))
        .map(({ function_name }) => function_name)
        .sort(),
    ).toEqual(['Box.__init__', 'Box.value', 'odd', 'odds', 'total']);
    const line = {
      problem: 'odd',
      score: 1,
      metadata: { file_path: 'left.py' },
      config: { model_name: 'm', mode: 'remove' },
    };
    await importResults({ workspace, set: 'all', files: [fileOf(JSON.stringify(line), 'theirs.jsonl')] });
    expect(
      await rowsIn(
        workspace,
        "SELECT qualname, difficulty IS NOT NULL AS is_known FROM results WHERE agent = 'm'",
      ),
    ).toEqual([{ qualname: 'odds.odd', is_known: true }]);

    await select({
      workspace,
      set: 'plain',
      sql: "FROM problems WHERE set_name = 'study-train' AND ordinal = 0",
    });
    const [file, other] = [
      await exported('plain', { format: 'breakpoint', out: newPath('plain.json') }),
      newPath(),
    ];
    const text = readFileSync(file, 'utf8').replaceAll(
      `pip install -r ${home}/needs.txt`,
      'pip install pytest',
    );
    writeFiles(dirname(file), { 'plain.json': text });
    await importProblems({ workspace: other, files: [dirname(file)], jobs: 1 });
    await expectSame(
      other,
      "SELECT qualname, stratum, split, weight, difficulty, local_difficulty, length, kind FROM problems WHERE set_name = 'plain' ORDER BY ALL",
    );
  });

  test.skipIf(!process.env.BREAKPOINT_TOOLS_PYTHON && !process.env.CI)(
    'is loaded by datasets, with its splits (needs BREAKPOINT_TOOLS_PYTHON)',
    async () => {
      const script = `import datasets, json, sys
tables = [datasets.load_dataset(*args) for args in ([sys.argv[1]], [sys.argv[1], "results"], [sys.argv[2]])]
print(json.dumps([{split: sorted(rows["instance_id" if "patch" in rows.features else "problem_id"]) for split, rows in table.items()} for table in tables]))`;
      const env = { ...process.env, HF_HUB_OFFLINE: '1', HF_HOME: newPath() };
      const folders = [bundle, await exported('study-test', { format: 'swe-smith' })];
      const printed = execFileSync(process.env.BREAKPOINT_TOOLS_PYTHON, ['-c', script, ...folders], {
        env,
        cwd: newFolder({}),
        stdio: 'pipe',
      });
      const sides = await rowsIn(
        workspace,
        `SELECT split, list(problem_id ORDER BY problem_id) AS ids FROM problems WHERE ${BOTH} GROUP BY ALL`,
      );
      const ids = Object.fromEntries(sides.map(({ split, ids }) => [split, ids]));
      expect(JSON.parse(printed.toString())).toEqual([ids, ids, { test: ids.test }]);
    },
  );
});
