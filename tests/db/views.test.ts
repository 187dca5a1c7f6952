import { beforeAll, expect, test } from 'vitest';
import { add, analyze, sql } from '../../src/index.js';
import { VIEWS } from '../../src/schema/subjects.js';
import { newFolder, newPath } from '../support/folders.js';

const workspace = newPath();
const rows = async (query: string, params = {}) => (await sql({ workspace, query, params })).rows;

beforeAll(async () => {
  const chain = newFolder(
    {
      'chain.py': `
        def leaf():
            return 1

        def middle():
            return leaf()

        def top():
            a = middle()
            b = a + 1
            return b
        `,
    },
    'chain',
  );
  await add({ workspace, sources: [chain, newFolder({ 'lone.py': 'def lone(): pass\n' }, 'lone')] });
  await analyze({ workspace });
});

test('calls and centralities reach the views', async () => {
  const edges = `SELECT a.qualname || '>' || b.qualname AS edge, is_static, is_observed FROM calls
    JOIN functions a ON a.function_id = caller_id JOIN functions b ON b.function_id = callee_id ORDER BY 1`;
  expect(await rows(edges)).toEqual(
    ['middle>leaf', 'top>middle'].map((edge) => ({ edge, is_static: true, is_observed: null })),
  );
  expect(
    await rows("SELECT harmonic, covering_tests, failing_tests FROM functions WHERE qualname = 'top'"),
  ).toEqual([{ harmonic: 0.75, covering_tests: null, failing_tests: null }]);
});

test('percentiles are mid-ranks, across the workspace and within a repository', async () => {
  const scores = await rows(
    `SELECT qualname, [local_difficulty, system_difficulty, difficulty, local_difficulty_in_repo] AS s FROM functions`,
  );
  expect(Object.fromEntries(scores.map(({ qualname, s }) => [qualname, s]))).toEqual({
    lone: [0.125, 0.25, 0.125, 0.5],
    leaf: [0.5, 0.25, 0.375, 1 / 3],
    middle: [0.5, 0.625, 0.625, 1 / 3],
    top: [0.875, 0.875, 0.875, 2.5 / 3],
  });
});

test('every view runs, and it and its columns carry comments', async () => {
  for (const view of VIEWS)
    expect((await sql({ workspace, query: `FROM ${view.name}` })).columns).toEqual(Object.keys(view.columns));
  const columns = await rows('schema');
  expect(new Set(columns.map((row) => row.view)).size).toBe(VIEWS.length);
  expect(columns.filter((row) => !row.comment)).toEqual([]);
  expect(
    await rows(
      "SELECT view_name FROM duckdb_views() WHERE NOT internal AND schema_name = 'main' AND comment IS NULL",
    ),
  ).toEqual([]);
});

test('parameters are values, never SQL, and numbers compare as numbers', async () => {
  expect(
    await rows('SELECT count(*) AS n FROM functions WHERE code_line_count >= $least', { least: '1.5' }),
  ).toEqual([{ n: 3 }]);
  expect(
    await rows('SELECT count(*) AS n FROM functions WHERE repo = $repo', { repo: "x' OR 1=1 --" }),
  ).toEqual([{ n: 0 }]);
  expect(
    await rows('SELECT qualname FROM functions WHERE repo <> $repo ORDER BY 1 LIMIT $n', {
      repo: '12',
      n: '1',
    }),
  ).toEqual([{ qualname: 'leaf' }]);
  expect(await rows('SELECT $code AS code', { code: '007' })).toEqual([{ code: '007' }]);
});

test.each([
  ['SELECT nope FROM functions', {}, /column "nope" not found/],
  ['SELEC 1', {}, /syntax error/],
  [' -- nothing\n;', {}, /empty/],
  ['SELECT 1; SELECT 2', {}, /2 statements/],
  ["COPY (SELECT 1) TO 'out.csv'", {}, /only SELECT/],
  ['SELECT $a', {}, /--param a=VALUE/],
  ['SELECT 1', { typo: 1 }, /no \$typo/],
  ['hardets', {}, /no query named "hardets"/],
  ['missing.sql', {}, /no such file/],
])('%s is refused with its cause', async (query, params, message) => {
  await expect(rows(query, params)).rejects.toMatchObject({
    name: 'InputError',
    message: expect.stringMatching(message),
  });
});
