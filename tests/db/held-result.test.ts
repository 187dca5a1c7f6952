// SQL from the explorer's page: what it may not do, and where its faults lie.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { sqlString } from '../../src/db/connection.js';
import type { QueryFault } from '../../src/db/explorer/fault.js';
import { HeldResult } from '../../src/db/explorer/held-result.js';
import { openLockedIndex } from '../../src/db/explorer/locked.js';
import { add, analyze, sql } from '../../src/index.js';
import { queryText } from '../../src/pipeline/sql/query-text.js';
import { newFolder, newPath } from '../support/folders.js';

const workspace = newPath();
const database = join(workspace, 'breakpoint.duckdb');
const folder = newFolder({ 'secret.csv': 'a\n1\n' });
const [secret, fresh, own] = [join(folder, 'secret.csv'), join(folder, 'fresh'), database].map(sqlString);

const run = (text: string, rows = 1_000_000) =>
  HeldResult.run({ database, sql: text, valuesOf: () => ({}), rows, megabytes: 500 });
const faultIn = (text: string) =>
  run(text).then(
    () => expect.unreachable(text),
    (fault: QueryFault) => fault,
  );

beforeAll(async () => {
  await add({ workspace, sources: [newFolder({ 'lib/__init__.py': 'def f():\n    pass\n' })] });
  await analyze({ workspace });
});

const FORBIDDEN = [
  'DELETE FROM stored.functions',
  `COPY (SELECT 1) TO ${fresh}`,
  `EXPORT DATABASE ${fresh}`,
  `ATTACH ${fresh} AS other`,
  `LOAD ${secret}`,
  'SET enable_external_access = true',
  "SET memory_limit = '100GB'",
  `FROM ${secret}`,
  `FROM read_text(${secret})`,
  `FROM read_blob(${own})`,
  `FROM glob(${sqlString(`${folder}/*`)})`,
];

test('the connection itself cannot write, attach, read files, load extensions or be unlocked', async () => {
  const { connection, close } = await openLockedIndex(database, 100);
  for (const text of FORBIDDEN)
    await expect(connection.run(text), text).rejects.toThrow(/read-only|disabled|locked/);
  close();
  expect(existsSync(join(folder, 'fresh'))).toBe(false);
});

test.each([
  ['CREATE TEMP TABLE t AS SELECT 1', 'only SELECT runs'],
  ['EXPLAIN ANALYZE DELETE FROM stored.functions', 'only SELECT runs'],
  ['SELECT 1; DROP VIEW functions', '2 statements'],
  ['SELECT (SELECT count(*) FROM main."Enable_Logging"())', /does not run enable_logging/i],
  ["WITH q AS (FROM query('FROM checkpoint()')) FROM q", 'does not run query()'],
  [`FROM ${secret}`, 'disabled'],
  ['-- nothing\n; /* at all */', 'empty'],
])('%s is refused', async (text, message) => {
  expect((await faultIn(text)).message).toMatch(message);
});

test.each([
  ["SELECT 'é😀' frm functions x", 'functions x', 'Parser Error: syntax error at or near "functions"'],
  ["-- é😀\nSELECT 'é', nope FROM functions", 'nope FROM functions', 'Binder Error'],
  ["SELECT\u00a0'\u00a0',\u3000nope", 'nope', 'Binder Error'],
  ['SELECT 1 FROM functons', 'functons', 'Did you mean "functions"'],
  ['SELECT nofunction(1)', 'nofunction(1)', 'Catalog Error'],
  ["SELECT 'é', qualname::INT FROM functions", '::INT FROM functions', 'Conversion Error'],
  ['SELECT (', '', 'at end of input'],
])('the fault in %j has its place', async (text, rest, message) => {
  const fault = await faultIn(text);
  expect(fault.message).toContain(message);
  expect(text.slice(fault.position ?? 0)).toBe(rest);
});

test('a failure after many good rows is a failure, and not a short result', async () => {
  const late = "SELECT CASE WHEN range < 900000 THEN range ELSE error('too late') END FROM range(950000)";
  expect((await faultIn(late)).message).toContain('too late');
});

test('the cap on rows is exact', async () => {
  expect(await run('FROM range(2048)', 2048)).toMatchObject({ rowCount: 2048, isCut: false });
  const cut = await run('FROM range(2049)', 2048);
  expect(cut).toMatchObject({ rowCount: 2048, isCut: true });
  expect(await cut.page({ column: 0, descending: true }, 0, 1)).toEqual([[2047]]);
});

test('a page is the same before and after the first sort, across chunks and at the cap', async () => {
  const result = await run("SELECT range, 'a text too long to be inlined ' || range FROM range(9000)", 4100);
  const pages = async () => [await result.page(null, 2046, 4), await result.page(null, 4098, 50)];
  const before = await pages();
  expect(before.map((rows) => rows.map(([n]) => n))).toEqual([
    [2046, 2047, 2048, 2049],
    [4098, 4099],
  ]);
  await result.page({ column: 1, descending: true }, 0, 1);
  expect(await pages()).toEqual(before);
});

test('it gives the rows that the command gives, whatever their types', async () => {
  const types = `SELECT NULL, [NULL], 'a'::ENUM('a'), '{}'::JSON, {'a b': [1.5]}, MAP {1: 2}, 1e999, -1e999, 'nan'::DOUBLE,
    2::HUGEINT ** 70, DATE '2020-01-01', INTERVAL 1 DAY, 'x'::BLOB, '"value":NaN' AS a, 2 AS a`;
  for (const text of [types, 'DESCRIBE results', 'SUMMARIZE FROM range(3)', queryText('hardest')]) {
    const [result, table] = [await run(text), await sql({ workspace, query: text })];
    expect(result.columns.map(({ name }) => name)).toEqual(table.columns);
    const rows = table.rows.map((row) => table.columns.map((name) => row[name]));
    expect(await result.page(null, 0, 5000)).toEqual(rows);
    await result.sample([0], 1);
    expect(await result.page(null, 0, 5000)).toEqual(rows);
  }
});
