// An import gives the right rows, or says why it cannot.
import { join } from 'node:path';
import iconv from 'iconv-lite';
import { expect, test } from 'vitest';
import { readPatch } from '../../src/import/tasks/patch.js';
import { exportSet, type ImportResultsOptions, importResults, sql } from '../../src/index.js';
import { newPath } from '../support/folders.js';
import { fileOf, workspaceOf } from '../support/studies.js';

const valuesIn = async (workspace: string, columns: string) =>
  (await sql({ workspace, query: `SELECT ${columns} FROM results ORDER BY ALL` })).rows.flatMap(
    Object.values,
  );
const COUNTS = 'agent,problem,trials,successes\n';

test.each([
  ['agent,problem,status,score\na,p1,success,0\n', /line 2: "status" is success and "score" is 0.*--column/],
  [
    'agent,problem,success,reward\na,p1,true,1\na,p2,true,0.4\n',
    /line 3: "success" is true and "reward" is 0.4/,
  ],
  ['agent,problem,resolved,outcome\na,p1,0,passed\n', /"resolved" is 0 and "outcome" is passed/],
  [`${COUNTS}a,p1,5,2\na,p2,5,3\na,Total,10,5\nb,p1,50,3\n`, /line 4: "Total" looks like a summary/],
  [`${COUNTS}a,p1,5,2\nb,p1,5,3\nAll,All,10,5\n`, /line 4: "All" looks like a summary/],
  [`${COUNTS}a,p1,5,2\na,p2,5,3\na,p3,5,1\na,Yhteensä,15,6\n`, /line 5: "Yhteensä" looks like a summary/],
  ['agent,problem,solved\na,p1,1\na,p2,0\na,TOTAL,1\n', /line 4: "TOTAL" looks like a summary/],
  [`${COUNTS}a,p1,5,3\na,p2,5,2\na,Total a,10,5\n`, /"Total a" looks like a summary/],
  ['agent,problem,status,score\na,p1,success,100\na,p2,success,20\n', /line 3/],
  ['agent,problem,status,exact_match\na,p1,ok,0\n', /"exact_match" is 0/],
  ['agent,problem,solved\na,1.23457E+15,1\n', /a spreadsheet has rounded/],
])('%j is refused', async (content, message) => {
  await expect(workspaceOf(content)).rejects.toThrow(message);
});

test.each<[string, Partial<ImportResultsOptions>, unknown[]]>([
  ['agent,problem,status,score\na,p1,success,0\n', { columns: { solved: 'score' } }, ['p1', false]],
  ['agent,problem,solved,status,score\na,p1,0,ok,0.5\n', {}, ['p1', false]],
  [`${COUNTS}a,p1,1,1\na,p2,1,1\na,total,1,0\n`, {}, ['p1', true, 'p2', true, 'total', false]],
  ['agent,problem,solved\na,p1,0\na,sum,0\n', {}, ['p1', false, 'sum', false]],
  ['[{"id": 1.0, "solved": 1}, {"id": 2.0, "solved": 0}]', {}, ['1', true, '2', false]],
  ['{"id": 1.10, "solved": 1.0}\n{"id": 1.1, "solved": 0}\n', {}, ['1.1', false, '1.10', true]],
  [
    '[["task","solved"],[9007199254740993,1],[9007199254740992,0]]',
    {},
    ['9007199254740992', false, '9007199254740993', true],
  ],
])('%j is read', async (content, options, expected) => {
  expect(await valuesIn(await workspaceOf(content, options), 'problem_id, solved')).toEqual(expected);
});

test('another encoding is never guessed, and can be named', async () => {
  const bytes = iconv.encode('agent,problem,solved\nМодель,p1,1\n', 'windows-1251');
  await expect(workspaceOf(bytes)).rejects.toThrow(/line 2: .*--encoding NAME/);
  await expect(workspaceOf(bytes, { encoding: 'cyrillic!!x' })).rejects.toThrow(/--encoding cannot be/);
  expect(await valuesIn(await workspaceOf(bytes, { encoding: 'windows-1251' }), 'agent')).toEqual(['Модель']);
});

test('the same rows with new columns gain them', async () => {
  const workspace = await workspaceOf('agent,problem,solved,tag\na,p1,1,x\na,p2,0,y\n');
  const files = [fileOf('agent,problem,solved,cost,size\na,p1,1,0.5,7\n')];
  for (const _ of [1, 2]) await importResults({ workspace, files });
  expect(await valuesIn(workspace, "problem_id, cost, extra->>'tag', extra->>'size'")).toEqual([
    'p1',
    0.5,
    'x',
    '7',
    'p2',
    null,
    'y',
    null,
  ]);
});

test.each([
  [
    'agent,problem,solved,repo\na,1,1,x\n',
    'agent,problem,solved,repo\nb,1,1,y\n',
    /repo "y" here, and had "x".*--problem-prefix/,
  ],
  [
    'agent,problem,solved,cost\na,1,1,2\n',
    'agent,problem,solved,cost\na,1,1,3\n',
    /cost 3 here, and had 2.*--run/,
  ],
  [
    'run,agent,problem,solved\nr,a,1,1\n',
    'run,agent,problem,solved\nr,b,2,1\n',
    /agent "b" here, and had "a"/,
  ],
  ['problem,solved\n1,1\n', 'problem,solved\n2,1\n', /name of this file.*--agent NAME/],
])('after %j, %j is refused', async (first, second, message) => {
  await expect(
    importResults({ workspace: await workspaceOf(first), files: [fileOf(second)] }),
  ).rejects.toThrow(message);
});

test('numbered problems of two named sets are one problem only if the user says so', async () => {
  const workspace = await workspaceOf('agent,problem,solved\na,1,1\n', { set: 'one' });
  const second = { workspace, set: 'two', files: [fileOf('agent,problem,solved\nb,1,0\n')] };
  await expect(importResults(second)).rejects.toThrow('the set "one" has a problem 1 too');
  await importResults({ ...second, problemPrefix: '' });
  expect(await valuesIn(workspace, 'problem_id')).toEqual(['1', '1']);
});

test('an export of samples comes back with its agent and budget', async () => {
  const [out, back] = [newPath('out'), newPath()];
  const workspace = await workspaceOf('agent,problem,solved,test_budget\nopenai:m/1,p1,1,4\n');
  await exportSet({ workspace, set: 'results', format: 'samples', out });
  await importResults({ workspace: back, files: [join(out, 'summary.json')] });
  expect(await valuesIn(back, 'agent, test_budget, solved')).toEqual(['openai:m/1', 4, true]);
});

test('a patch is read as git means it', () => {
  const patch = [
    'diff --git a/old.py b/new.py\nsimilarity index 100%\nrename from old.py\nrename to new.py',
    'diff --git a/run.sh b/run.sh\nold mode 100644\nnew mode 100755',
    'diff --git a/empty.py b/empty.py\nnew file mode 100644\nindex 0000000..e69de29',
    'diff --git a/x.png b/x.png\nindex 1111111..2222222 100644\nBinary files a/x.png and b/x.png differ',
    'diff --git "a/men\\303\\274.py" "b/men\\303\\274.py"\n--- "a/men\\303\\274.py"\n+++ "b/men\\303\\274.py"',
    '@@ -1,2 +1,2 @@\n \ufeffdef f():\n-    return 1\n+    return 2\n',
  ].join('\n');
  expect(readPatch(patch, Error)).toMatchObject([
    { path: 'old.py', isNew: false },
    { path: 'run.sh' },
    { path: 'empty.py', isNew: true },
    { path: 'x.png' },
    { path: 'menü.py', hunks: [{ old: ['def f():', '    return 1'] }] },
  ]);
});
