import { existsSync, truncateSync } from 'node:fs';
import iconv from 'iconv-lite';
import { expect, test } from 'vitest';
import { completed } from '../../src/import/results/attempts.js';
import { csv } from '../../src/import/results/csv.js';
import type { ReadOptions } from '../../src/import/results/format.js';
import { importResults, sql } from '../../src/index.js';
import { newPath } from '../support/folders.js';
import { fileOf, statsOf, workspaceOf } from '../support/studies.js';

async function read(text: string, options: ReadOptions = {}) {
  const file = { path: 'r.csv', stem: 'r', bytes: Buffer.from(text), text };
  return completed('r.csv', await csv.read(file, options), {});
}

const brief = async (text: string, options?: ReadOptions): Promise<string[]> =>
  (await read(text, options))
    .map(({ agent, problem_id, solved }) => `${agent} ${problem_id} ${solved}`)
    .sort();

const EXPECTED = ['a p1 true', 'a p2 false', 'b p1 false'];

test.each([
  ['plain', 'agent,problem,solved\na,p1,1\na,p2,0\nb,p1,0\n'],
  ['synonyms in any spelling', ' Model ;Instance ID;isResolved\na;p1;TRUE\na;p2;no\nb;p1;0,0'],
  [
    'a title, and empty rows',
    'Results, May;;\n;;\n\nagent;task_id;passed\na;p1;yes\n\n;;\na;p2;FALSCH\nb;p1;failed\n;;\n',
  ],
  ['a declared separator', 'sep=|\nagent|problem|solved\na|p1|1.000e+00\na|p2|0.0\nb|p1|0\n'],
  ['tabs and row numbers', '\tagent\tproblem\tsolved\n0\ta\tp1\tTrue\n1\ta\tp2\tFalse\n2\tb\tp1\tFalse\n'],
  ['spaces before quotes', '"agent", "problem", "solved"\n"a", "p1", 1\n"a", "p2", 0\n"b", "p1", 0\n'],
  ['two files joined', 'agent,problem,solved\na,p1,1\na,p2,0\nagent,problem,solved\nb,p1,0\n'],
  ['a task that was not attempted', 'agent,problem,solved\na,p1,1\na,p2,0\nb,p1,0\nb,p2,\nb,p3,NA\n'],
  ['counts', 'agent,problem,trials,successes\na,p1,1,1\na,p2,1,0\nb,p1,1,0\nb,p2,0,0\n'],
  ['a column for each agent', 'Leaderboard\ninstance_id,a,b\np1,1,0\np2,0,\n'],
  ['a column for each problem', 'model,p1,p2\na,1,0\nb,0,-\n'],
])('%s reads as the same attempts', async (_name, text) => {
  expect(await brief(text)).toEqual(EXPECTED);
});

test('flags name what the headers do not', async () => {
  expect(
    await brief('who,what,fixed\na,p1,1\na,p2,0\nb,p1,0', {
      columns: { agent: 'who', problem_id: 'What', solved: 'fixed' },
    }),
  ).toEqual(EXPECTED);
  expect(await brief(',a,b\np1,1,0\np2,0,', { rows: 'problems' })).toEqual(EXPECTED);
  expect(await brief('problem,solved\np1,1', { agent: 'mine' })).toEqual(['mine p1 true']);
});

test('an error is neither a failure nor a task that was not attempted', async () => {
  const text = 'agent,problem,solved,status\na,p1,0,error\na,p2,0,graded\na,p3,0,skipped\na,p4,error,\n';
  expect(await brief(text)).toEqual(['a p1 null', 'a p2 false', 'a p4 null']);
});

test('a scaffold with two models is two agents, and one agent at two budgets is two runs', async () => {
  expect(await brief('agent,model,problem,solved\ns,m1,p,1\ns,m2,p,0')).toEqual([
    's / m1 p true',
    's / m2 p false',
  ]);
  const runs = await read('agent,problem,test_budget,solved\na,p,1,0\na,p,4,1');
  expect(runs.map(({ run, sample }) => [run, sample])).toEqual([
    ['a test_budget=1', 0],
    ['a test_budget=4', 0],
  ]);
});

test.each([
  ['a;p1;1;0,5;1.234\na;p2;1;1.000,25;7', [0.5, 1000.25], [1234, 7]],
  ['a;p1;1;$0.50;1,234\na;p2;1;;7', [0.5, null], [1234, 7]],
  ['a;p1;1;2;1 234\na;p2;1;1e-3;7.0', [2, 0.001], [1234, 7]],
])('numbers follow the decimal mark that the file shows: %j', async (rows, costs, tokens) => {
  const attempts = await read(`agent;problem;solved;cost;output_tokens\n${rows}`);
  expect([attempts.map(({ cost }) => cost), attempts.map(({ output_tokens }) => output_tokens)]).toEqual([
    costs,
    tokens,
  ]);
});

test.each([
  ['agent,problem,solved\na,p1,1\n\na,p2,0.5', /line 4: "solved" is "0.5", which is not a valid outcome/],
  ['agent,problem,solved,note\na,p1,1,"two\nlines"\na,,1,', /line 4: "problem" is empty/],
  ['agent,problem,solved\na,p1,1\na,p2', /line 3: it has 2 cells, and the header has 3/],
  ['agent,problem,solved\na,p,1,1', /line 2: it has 4 cells/],
  ['agent,problem,solved\na,"p1,1\na,p2,0', /line 2.*never closed/],
  ['agent,problem,sample,solved\na,p,0,1\na,p,0,0', /line 3: it repeats line 2/],
  ['agent,problem,trials,successes\na,p,3,4', /line 2: it gives 4 successes in 3 trials/],
  ['agent,problem,trials,successes\na,p,2000000000,4', /the limit is 2000000/],
  ['agent,problem,trials,solved\na,p,5,1', /--column "successes=solved"/],
  ['agent,problem,passed,resolved\na,p,1,0', /both "passed" and "resolved"/],
  ['agent;problem;solved;cost\na;p;1;1,234', /line 2: cost is "1,234", which could be 1234 or 1.234/],
  ['agent,problem,solved,cost\na,p,1,cheap', /line 2: "cost" is "cheap", and must be a number/],
  ['agent,problem,solved,repo\na,p,1,x\nb,p,1,y', /line 3: the problem p is in the repository "y" here/],
  ['agent,problem,fixed\na,p,1', /--column solved=HEADER/],
  ['who,problem,solved\na,p,1\nb,p,0', /--column agent=HEADER/],
  [',a,b\np1,1,0', /--rows problems/],
  ['problem,a,b\np1,1,0\nTotal,1,0', /line 3: "Total" looks like a summary/],
  ['agent,problem,solved\n', /no rows under its header/],
  ['just some words', /not a table/],
  ['', /empty/],
])('%j is refused, with its cause', async (text, message) => {
  await expect(read(text)).rejects.toThrow(message);
});

test('a file saved in another encoding, or under another name, adds nothing', async () => {
  const text = 'agent,problem,solved\r\nCafé,p1,1\r\nCafé,p2,0\r\n';
  const workspace = await workspaceOf(text);
  const copies = [iconv.encode(text, 'utf-16'), `\ufeff${text.normalize('NFD')}`];
  const { files } = await importResults({
    workspace,
    files: copies.map((copy) => fileOf(copy, 'copy.csv')),
  });
  expect(files.map(({ attempts, added }) => [attempts, added])).toEqual([
    [2, 0],
    [2, 0],
  ]);
  expect((await sql({ workspace, query: 'SELECT file, attempts FROM imports' })).rows).toEqual([
    { file: 'results.csv', attempts: 2 },
  ]);
});

test('a file that has grown adds only its new rows, to the same set, and a contradiction adds none', async () => {
  const workspace = await workspaceOf('agent,problem,solved\na,p1,1');
  await importResults({ workspace, files: [fileOf('agent,problem,solved\na,p1,1\nb,p1,0', 'later.csv')] });
  const files = [fileOf('agent,problem,solved\nc,p1,1'), fileOf('agent,problem,solved\na,p1,0')];
  await expect(importResults({ workspace, files })).rejects.toThrow(
    /line 2: "a" on p1 is unsolved here.*--run NAME/,
  );
  await importResults({ workspace, files: files.slice(1), run: 'again' });
  expect(
    (await sql({ workspace, query: 'SELECT run, agent, set_name, solved FROM results ORDER BY 1' })).rows,
  ).toEqual([
    { run: 'a', agent: 'a', set_name: 'results', solved: true },
    { run: 'again', agent: 'a', set_name: 'results', solved: false },
    { run: 'b', agent: 'b', set_name: 'results', solved: false },
  ]);
});

test("a file's other columns can be grouped by, and its ids give repositories", async () => {
  const workspace = await workspaceOf(
    'agent,problem,solved,Patch Size,difficulty\na,o__x-1,1,3,easy\na,o__y-z-2,0,30,hard',
  );
  expect((await statsOf(workspace, { by: ['repo, patch_size > 10, extra_difficulty'] })).rows).toMatchObject([
    { repo: 'o/x', 'patch_size > 10': false, extra_difficulty: 'easy', rate: 1 },
    { repo: 'o/y-z', 'patch_size > 10': true, extra_difficulty: 'hard', rate: 0 },
  ]);
});

test('a file that is missing, huge or of another kind is refused, and no workspace is made', async () => {
  const [workspace, huge] = [newPath(), fileOf('')];
  truncateSync(huge, 201 * 2 ** 20);
  for (const [file, message] of [
    [newPath('none.csv'), /no such file/],
    [huge, /limit of 200 MB/],
    [fileOf('PK\x03\x04', 'book.xlsx'), /Save it as CSV/],
  ] as const)
    await expect(importResults({ workspace, files: [file] })).rejects.toThrow(message);
  expect(existsSync(workspace)).toBe(false);
});
