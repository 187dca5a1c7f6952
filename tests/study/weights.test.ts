// The weights of a real set, from `select` through `corrupt` to `stats --weighted`. The outcomes are imported.

import { readFileSync } from 'node:fs';
import { beforeAll, expect, test } from 'vitest';
import { readUserParquet } from '../../src/db/user-parquet.js';
import { corrupt, exportSet, importFeatures, importResults, select, sql } from '../../src/index.js';
import { wilson } from '../../src/stats/wilson.js';
import { addWithPytest } from '../support/fixtures.js';
import { newPath } from '../support/folders.js';
import { fileOf, statsOf } from '../support/studies.js';

const workspace = newPath();
const rows = async (query: string) => (await sql({ workspace, query })).rows;
const names = (kind: string, count: number): string[] =>
  Array.from({ length: count }, (_, at) => `${kind}${at}`);

let problems: { problem_id: string; kind: string; weight: number }[];

beforeAll(async () => {
  // No test runs the functions a4 to a11, so they are rejected.
  const tested = [...names('a', 4), ...names('b', 2)];
  await addWithPytest(workspace, {
    'lib.py': [...names('a', 12), ...names('b', 2)].map((name) => `def ${name}():\n    return 1\n`).join(''),
    'test_lib.py': `import lib\n${tested.map((name) => `def test_${name}():\n    assert lib.${name}()\n`).join('')}`,
  });
  await importFeatures({
    workspace,
    sql: "SELECT function_id, left(qualname, 1) AS kind, DATE '2025-01-02' AS patch FROM functions",
  });
  await select({ workspace, set: 's', sql: 'FROM functions', stratify: ['kind'], perBin: 2 });
  await corrupt({ workspace, set: 's', minFailing: 1 });
  problems = (await rows('SELECT problem_id, kind, weight FROM problems ORDER BY kind')) as typeof problems;
  const attempts = (agent: string, marks: (number | string)[]) =>
    problems.map(({ problem_id }, at) => ({ agent, problem_id, solved: marks[at], partial: at / 4 }));
  const table = [
    ...attempts('whole', [1, 1, 0, 0]),
    ...attempts('lost', [1, 'error', 0, 0]),
    ...attempts('gap', [1, 0, 'error', 'error']),
  ];
  await importResults({ workspace, files: [fileOf(table)] });
});

test("a problem's weight allows for the functions that were rejected in its cell", async () => {
  const [{ tried }] = await rows("SELECT count(*) AS tried FROM candidates WHERE stratum = 'kind a'");
  expect(tried).toBeGreaterThan(2);
  expect(problems.map(({ weight }) => weight)).toEqual(
    [12 / Number(tried), 12 / Number(tried), 1, 1].map((one) => expect.closeTo(one)),
  );
  expect(await rows('SELECT sum(weight) AS pool FROM set_members')).toEqual([{ pool: 14 }]);
});

test('an error passes its weight on within the cell, and a cell without results is named', async () => {
  const table = await statsOf(workspace, { weighted: true, by: ['agent'] });
  const expected = expect.closeTo(problems[0].weight / (problems[0].weight + 1));
  expect(table.rows.map(({ agent, rate }) => [agent, rate])).toEqual([
    ['gap', 0.5],
    ['lost', expected],
    ['whole', expected],
  ]);
  expect(table.notices.at(-1)?.message).toMatch(/"gap" has no result in 1 cell with 14.3% of the pool/);
  const {
    rows: [even],
  } = await statsOf(workspace, { weighted: true, where: "agent = 'gap' AND kind = 'a'" });
  expect(even.low).toBeCloseTo(wilson(0.5, 2).low);
});

test('a set without weights, or a table that is no rate, is refused', async () => {
  await expect(statsOf(workspace, { weighted: true, curve: 'weight' })).rejects.toThrow(/applies to rates/);
  await importResults({ workspace, files: [fileOf('agent,problem_id,solved\nx,other,1\n', 'outside.csv')] });
  await expect(statsOf(workspace, { weighted: true })).rejects.toThrow(/"outside" have no weights/);
});

test('a score can be the outcome of a rate, but not of a count', async () => {
  const options = { outcome: 'partial', where: "agent = 'whole'" };
  expect(await statsOf(workspace, options)).toMatchObject({ score: 'Mean partial', rows: [{ rate: 0.375 }] });
  await expect(statsOf(workspace, { ...options, passAt: [] })).rejects.toThrow(/counts successes/);
  await expect(statsOf(workspace, { outcome: 'weight' })).rejects.toThrow(/or a score from 0 to 1/);
});

test("an export has the weights and the user's own columns", async () => {
  const out = newPath('set.parquet');
  await exportSet({ workspace, set: 's', format: 'swe-smith', out });
  const instances = await readUserParquet(readFileSync(out));
  expect(instances.find(({ kind }) => kind === 'b')).toMatchObject({
    stratum: 'kind b',
    weight: 1,
    own_patch: '2025-01-02',
  });
});
