import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { readColumns } from '../../src/import/features/columns.js';
import {
  add,
  callGraph,
  importFeatures,
  importResults,
  remove,
  select,
  sql,
  sqlToParquet,
} from '../../src/index.js';
import { Workspace } from '../../src/store/workspace.js';
import { contentsOf, newFolder, newPath } from '../support/folders.js';
import { fileOf, outcomes, statsOf } from '../support/studies.js';

const workspace = newPath();
const rows = async (query: string) => (await sql({ workspace, query })).rows.map(Object.values);
const imported = (content: string | Buffer, name = 'mine.csv') =>
  importFeatures({ workspace, files: [fileOf(content, name)] });

const SOURCE = `def a(): return 1
def b(): return 2
class C:
    @property
    def p(self): return 3
    @p.setter
    def p(self, value): self.value = value
`;
let folder: string;

beforeAll(async () => {
  folder = newFolder({ 'pkg/lib.py': SOURCE }, 'one');
  await add({ workspace, sources: [folder] });
  await importResults({
    workspace,
    files: [
      fileOf([
        ...outcomes('old', '1000', () => ({ note: 'n' })),
        ...outcomes('new', '1110', () => ({ note: 'n' })),
      ]),
    ],
  });
});

test('rows find their function by name, and those that match nothing or several are named', async () => {
  const { tables, notices } = await imported(
    'Repo;Path;Qualname;My Size;kind;code\r\none;pkg\\lib.py;a;1,5;none;007\r\none;./pkg/lib.py;b;-2;;1\r\none;pkg/lib.py;C.p;3;x;2\r\none;pkg/lib.py;gone;4;x;3\r\n',
  );
  expect(tables[0]).toMatchObject({
    unmatched: [{ line: 5, key: 'one, pkg/lib.py, gone' }],
    ambiguous: [{ line: 4, key: 'one, pkg/lib.py, C.p' }],
  });
  expect(notices.map(({ message }) => message).join()).toMatch(
    /matches no function.*gone.*several functions.*C\.p/s,
  );
  await imported('{"qualname": "C.p", "start_line": 7, "my_size": 9}\n', 'more.jsonl');
  expect(await rows('SELECT my_size, kind, code FROM functions ORDER BY start_line')).toEqual([
    [1.5, 'none', '007'],
    [-2, null, '1'],
    [null, null, null],
    [9, null, null],
  ]);
  expect((await callGraph({ workspace, repo: 'one' })).text).toContain('<data key="node_my_size">-2</data>');
});

test('problems and agents get columns from Parquet and from a query, with their types', async () => {
  const out = newPath('agents.parquet');
  const query =
    "FROM (VALUES ('old', '3.10', DATE '2024-01-31'), ('new', '4', NULL)) t(agent, version, released_on)";
  await sqlToParquet({ workspace, query, out });
  await importFeatures({ workspace, files: [out] });
  await importFeatures({ workspace, sql: "SELECT problem_id, problem_id > 'p1' AS is_late FROM results" });
  expect(
    await rows(
      "SELECT version, year(released_on), is_late FROM results WHERE agent = 'old' AND problem_id = 'p2'",
    ),
  ).toEqual([['3.10', 2024, true]]);
  const table = await statsOf(workspace, {
    by: ['results.version', 'is_late'],
    where: "results.agent = 'new'",
  });
  expect(table.rows.map(({ version, is_late, rate }) => [version, is_late, rate])).toEqual([
    ['4', false, 1],
    ['4', true, 0.5],
  ]);
});

test('a qualified column keeps its meaning inside a subquery, and an unknown one gets our message', async () => {
  const where = "EXISTS (FROM (VALUES ('p0')) mine(problem_id) WHERE mine.problem_id = results.problem_id)";
  expect((await statsOf(workspace, { by: ['all'], where })).rows).toMatchObject([{ problems: 1, rate: 1 }]);
  for (const by of ['results.nope', 'study.agent', 'functions.degree'])
    await expect(statsOf(workspace, { by: [by] })).rejects.toThrow(/^(?!.*Binder).*is not known here/s);
});

test.each([
  [
    'qualname,cyclomatic,score\na,1,2\n',
    /each of "cyclomatic", "score" is already the name of a built-in column/,
  ],
  ['problem_id,note\np0,1\n', /"note" is already the name of a column of your results/],
  ['problem_id,my_size\np0,1\n', /already a column of functions/],
  ['qualname,my_size\na,large\n', /has the type VARCHAR here/],
  ['qualname,x\na,1\na,2\n', /line 3: this row and line 2 give different values of x/],
  ['qualname,x,X\na,1,2\n', /two columns are named "x"/],
  ['qualname,x\nnope,1\n', /none of its rows can be used.*line 2: nope/s],
  ['name,x\na,1\n', /no column says what its rows describe/],
  ['agent,problem_id,x\nold,p0,1\n', /describe attempts/],
  ['repo,qualname\none,a\n', /only key columns/],
  ['agent,released_on\nold,5/6/2024\n', /line 2: released_on is "5\/6\/2024", and must be a date/],
])('%j is refused, and nothing is stored', async (content, message) => {
  const stored = () => contentsOf(new Workspace(workspace).path('records'));
  const before = stored();
  const files = [fileOf('qualname,fine\na,1\n'), fileOf(content)];
  await expect(importFeatures({ workspace, files })).rejects.toMatchObject({
    name: 'InputError',
    message: expect.stringMatching(message),
  });
  await rows('FROM own_columns');
  expect(stored()).toEqual(before);
});

test('a set keeps the values that it was drawn on, whatever happens to the column or the code', async () => {
  const query =
    'SELECT function_id, length(qualname) AS letters, end_line AS score FROM functions WHERE my_size < 5';
  const { notices } = await select({ workspace, set: 's', sql: query, stratify: ['letters', 'score'] });
  expect(notices?.[0]?.message).toMatch(/keeps the query's column score as own_score/);
  const { tables } = await imported('qualname,my_size,kind\na,100,new\n');
  expect(tables[0].columns[0]).toMatchObject({ stored: 1, changed: 1, kept: 2 });
  const members = 'SELECT my_size, kind, letters, own_score FROM set_members ORDER BY qualname';
  const frozen = [
    [1.5, 'new', 1, 1],
    [-2, null, 1, 2],
  ];
  expect(await rows(members)).toEqual(frozen);

  // A value describes the code that was measured, so it does not pass to a changed body.
  writeFileSync(join(folder, 'pkg/lib.py'), SOURCE.replace('return 1', 'return 10'));
  await add({ workspace, sources: [folder] });
  await imported('qualname,other\nb,1\n');
  expect(await rows("SELECT my_size FROM functions WHERE qualname IN ('a', 'b') ORDER BY qualname")).toEqual([
    [null],
    [-2],
  ]);

  await remove({ workspace, what: 'column', name: 'my_size', yes: true });
  await expect(rows('SELECT my_size FROM functions')).rejects.toThrow(/not found/);
  expect(await rows(members)).toEqual(frozen);
});

test.each([
  [['22/05/2025', '01/02/2024', ''], '"22/05/2025" in row 1'],
  [['22.05.2025', '1.2.2024', ''], '"22.05.2025" in row 1'],
  [['May 22, 2025', '2 Jan 2024', ''], '"May 22, 2025" in row 1'],
  [['2025-05-22', '2024-01-02', 'soon'], '"soon" in row 3'],
  [['2025-05-22 10:30', '2024-01-02', ''], '"2025-05-22 10:30" in row 1'],
  [['1.2.3', '3.10.12', 'main'], undefined],
])('a column that looks like dates says why it is text: %j', (cells, why) => {
  const grid = { file: 'a.csv', header: ['seen'], rows: cells.map((cell) => [cell]), lines: [2, 3, 4] };
  const [{ type, note } = {}] = readColumns(grid, [0]);
  expect([type, note?.match(/it is (.*)\. If it should hold dates/)?.[1]]).toEqual(['VARCHAR', why]);
});
