import { beforeAll, expect, test } from 'vitest';
import { add, type SelectOptions, select, sql } from '../../src/index.js';
import { reserveOf } from '../../src/pipeline/select/exclusion.js';
import { namedSet } from '../../src/pipeline/select/sets.js';
import { Workspace } from '../../src/store/workspace.js';
import { cli } from '../support/cli.js';
import { contentsOf, newFolder, newPath } from '../support/folders.js';

const workspace = newPath();
const store = new Workspace(workspace);
const column = async (query: string) =>
  (await sql({ workspace, query })).rows.map((row) => Object.values(row)[0]);
const choose = (set: string, options: Partial<SelectOptions> = {}) =>
  select({ workspace, set, sql: 'FROM functions', ...options });
const held = (set: string, what = 'function_id') =>
  column(`SELECT DISTINCT ${what} FROM set_members WHERE set_name = '${set}' ORDER BY 1`);

beforeAll(async () => {
  // Function n has n + 2 code lines, and calls the one before it.
  const source = Array.from(
    { length: 10 },
    (_, n) => `def f${n}():\n${'    x = 1\n'.repeat(n)}    return ${n ? `f${n - 1}()` : 0}\n`,
  ).join('');
  await add({ workspace, sources: [...'abcde'].map((name) => newFolder({ 'lib.py': source }, name)) });
});

test('explicit edges and quantiles make a grid, whose empty and short cells are thin', async () => {
  const notices: string[] = [];
  const { cells } = await choose('grid', {
    stratify: ['code_line_count', 'harmonic'],
    bins: [[3, 4, Number.POSITIVE_INFINITY], 2],
    perBin: 6,
    onEvent: (event) => event.type === 'notice' && notices.push(event.message),
  });
  expect(
    cells.map(({ bins, available, selected, is_thin }) => [bins[0], available, selected, is_thin]),
  ).toEqual([
    ['code_line_count 1 [3, 4)', 5, 5, true],
    ['code_line_count 1 [3, 4)', 0, 0, true],
    ['code_line_count 2 [4, inf]', 15, 6, false],
    ['code_line_count 2 [4, inf]', 25, 6, false],
  ]);
  expect(notices).toEqual(['The selection leaves out 5 rows outside the edges of --bins.']);
});

test('dates get quantile bins, unless there are no more dates than bins', async () => {
  const dated = {
    sql: "SELECT function_id, DATE '2025-12-25' + code_line_count AS day FROM functions",
    stratify: ['day'],
  };
  const { cells } = await choose('dated', { ...dated, bins: 2, perBin: 3 });
  expect(cells.map(({ stratum, available, selected }) => [stratum, available, selected])).toEqual([
    ['day 1 (2025-12-27 to 2025-12-31)', 25, 3],
    ['day 2 (2026-01-01 to 2026-01-05)', 25, 3],
  ]);
  expect((await choose('daily', { ...dated, bins: 10 })).cells[0]?.stratum).toBe('day 2025-12-27');
  await expect(choose('bad', { ...dated, bins: [[0, 1]] })).rejects.toThrow(/day is a date/);
});

test('the command prints the grid and names the thin cells', async () => {
  const flags = '--stratify code_line_count,out_degree --bins 2,7,inf --bins 2 --per-bin 6'.split(' ');
  const { stdout } = await cli(workspace, 'select', 'printed', '--sql', 'FROM functions', ...flags);
  expect(stdout).toMatch(/code_line_count 1 \[2, 7\).*5 of 5.*6 of 20/);
  expect(stdout).toMatch(
    /These cells have too few rows.*\n {2}code_line_count 1 \[2, 7\), out_degree 0: 5\n {2}code_line_count 2 \[7, inf\], out_degree 0: 0\n/,
  );
});

test('an exclusion binds the members and the refills of both sets', async () => {
  await choose('first', { maxPerRepo: 4 });
  await choose('second', { maxPerRepo: 4, exclude: ['first'] });
  const taken = new Set([...(await held('first')), ...(await held('second'))]);
  expect(taken.size).toBe(40);
  for (const name of ['first', 'second']) {
    const reserve = await reserveOf(store, namedSet(store, name));
    expect(reserve.map(({ function_id }) => taken.has(function_id))).toEqual(Array(10).fill(false));
  }
  await choose('ab', { sql: "FROM functions WHERE repo < 'c' AND qualname = 'f0'" });
  await choose('others', { excludeRepos: ['ab'] });
  expect(await held('others', 'repo')).toEqual(['c', 'd', 'e']);
});

test('the sides of a split share no repository, in their reserves too', async () => {
  const result = await choose('parts', { split: 0.4, stratify: ['code_line_count'], bins: 2, perBin: 10 });
  expect(result).toMatchObject({
    set: 'parts-train',
    members: 12,
    repos: 3,
    test: { set: 'parts-test', members: 8, repos: 2 },
    notices: [],
  });
  const [train, tests] = await Promise.all(
    ['parts-train', 'parts-test'].map(async (name) => {
      const set = namedSet(store, name);
      return new Set([...set.members, ...(await reserveOf(store, set))].map(({ repo_id }) => repo_id));
    }),
  );
  expect([train.size, tests.size, new Set([...train, ...tests]).size]).toEqual([3, 2, 5]);
});

test('a split gives its share of a count, or says why whole repositories cannot', async () => {
  expect(await choose('quarter', { split: 0.25, count: 24 })).toMatchObject({
    members: 18,
    test: { members: 6 },
    notices: [],
  });
  const { test, notices } = await choose('whole', { split: 0.3 });
  expect([10, 20]).toContain(test?.members);
  expect(notices?.[0]?.message).toMatch(
    /The test set has [24]0.0% of the members.*goes whole to one side.*\(10\)/,
  );
});

test('the weights of a plain sample and of a grid of three columns add up to the rows of the query', async () => {
  const plain = await choose('plain', { count: 20 });
  expect(plain.detectable.difference).toBeCloseTo(0.512, 3);
  expect(await held('plain', 'weight')).toEqual([2.5]);
  const { cells } = await choose('cube', {
    stratify: ['repo', 'code_line_count', 'out_degree'],
    bins: 2,
    perBin: 1,
  });
  expect(cells).toHaveLength(20);
  expect(await held('cube', 'weight')).toEqual([1, 4, 5]);
  expect(
    await column("SELECT [sum(available), count(*) FILTER (is_thin)] FROM set_cells WHERE set_name = 'cube'"),
  ).toEqual([[50, 5]]);
});

test('the static named queries pick what they say', async () => {
  await choose('hard', { sql: 'hard-set' });
  expect(await held('hard', 'qualname')).toEqual(['f9']);
  expect(await column('hubs')).toHaveLength(50);
  const grid = (await sql({ workspace, query: 'complexity-centrality-grid' })).rows;
  expect(grid.map((row) => [row.complexity_quartile, row.centrality_quartile, row.functions])).toEqual(
    [10, 15, 10, 15].map((functions, at) => [at + 1, at + 1, functions]),
  );
});

test.each<[string, Partial<SelectOptions>, RegExp]>([
  ['bad', { sql: 'SELECT qualname FROM functions' }, /must return function_id or problem_id/],
  ['bad', { sql: 'FROM functions WHERE false' }, /no rows/],
  ['bad', { sql: 'default-filter' }, /NULL until "breakpoint screen"/],
  ['bad', { sql: "FROM functions WHERE changed_on > DATE '2026-06-01'" }, /analyze --history/],
  ['bad', { sql: 'SELECT nope FROM functions' }, /"nope" not found/],
  ['bad', { stratify: ['nope'] }, /no column "nope"/],
  ['bad', { stratify: ['degree'], bins: [[5, 1]] }, /increasing bin edges/],
  ['bad', { stratify: ['degree'], bins: [[50, 60]] }, /No row has a value between/],
  ['bad', { stratify: ['degree'], bins: [2, 3] }, /2 times for 1 column/],
  ['bad', { stratify: ['repo'], bins: [[0, 1]] }, /repo is not a number/],
  [
    'bad',
    { sql: 'SELECT function_id, unnest([1, 2]) AS n FROM functions', stratify: ['n'] },
    /several values of n/,
  ],
  ['bad', { exclude: ['nope'] }, /no set "nope"/],
  ['bad', { excludeRepos: ['first'] }, /excluded sets leave none/],
  ['bad', { targetSolveRate: 0.3 }, /go together/],
  ['bad', { targetSolveRate: 0.3, for: 'a', stratify: ['degree'] }, /two ways to sample/],
  ['bad', { targetSolveRate: 0.3, for: 'a' }, /no graded attempts/],
  ['bad', { count: 51 }, /only 50 rows, and --count asks for 51/],
  ['bad', { count: 1, split: 0.2 }, /leaves bad-test with no rows/],
  ['bad', { split: 1 }, /between 0 and 1/],
  ['bad', { sql: "FROM functions WHERE repo = 'a'", split: 0.5 }, /at least two repositories/],
  ['first', {}, /already exists/],
  ['parts', { split: 0.2 }, /"parts-train" already exists/],
])('%s with %j is refused, and nothing is stored', async (set, options, message) => {
  const stored = () => [contentsOf(store.path('records')), contentsOf(store.path('blobs'))];
  const before = stored();
  await expect(choose(set, options)).rejects.toMatchObject({
    name: 'InputError',
    message: expect.stringMatching(message),
  });
  await column('FROM sets');
  expect(stored()).toEqual(before);
});
