import { expect, test } from 'vitest';
import { writeUserParquet } from '../../src/db/user-parquet.js';
import { measureTask } from '../../src/difficulty/features/families.js';
import { taskOf } from '../../src/import/tasks/fix.js';
import { type Instance, identityOf, readInstances } from '../../src/import/tasks/instances.js';
import { type ImportProblemsOptions, importFeatures, importProblems, sql } from '../../src/index.js';
import { newPath } from '../support/folders.js';
import { fileOf } from '../support/studies.js';

const diff = (path: string, head: string, ...lines: string[]): string =>
  [`--- a/${path}`, `+++ b/${path}`, head, ...lines, ''].join('\n');

const TASK = {
  instance_id: 'org__pkg-1',
  repo: 'org/pkg',
  created_at: '2021-06-01T10:00:00Z',
  // The last line of context is only a space.
  patch: diff(
    'pkg/core.py',
    '@@ -3,3 +3,4 @@ def parse(text):',
    '     words = text.split(",")',
    '-    return words',
    '+    if len(words) > max_words: raise ValueError(is_strict)',
    '+    return words',
    ' ',
  ),
  test_patch: diff(
    'tests/test_core.py',
    '@@ -1,1 +1,2 @@',
    '-import os',
    '+def test_limit():',
    '+    parse("a", max_words=0, is_strict=True)',
  ),
  problem_statement: 'In pkg.core, parse() needs max_words.',
  FAIL_TO_PASS: JSON.stringify(['tests/test_core.py::test_limit', "it's"]),
  difficulty: '15 min - 1 hour',
  version: '3.10',
};

const read = (change: object = {}): Instance =>
  readInstances({ path: 'tasks.json', entries: [{ line: 1, value: { ...TASK, ...change } }] })[0] as Instance;
const measured = (change: object = {}) => measureTask(taskOf(read(change)));

test('identifiers are compared between the fix, the tests and the statement', () => {
  expect(measured()).toMatchObject({
    test_lines_added: 2,
    test_lines_removed: 1,
    statement_words: 6,
    // The fix has words, max_words and is_strict. The tests have test_limit, parse, max_words and is_strict.
    unmentioned_fix_identifiers: 2,
    unmentioned_new_identifiers: 1,
    unmentioned_test_identifiers: 2,
    shared_identifiers: 2,
    unmentioned_shared_identifiers: 1,
    mentioned_fix_share: expect.closeTo(1 / 3),
    mentioned_test_share: 0.5,
    mentions_file: true,
    mentions_function: true,
  });
});

test('what the file does not give is unknown, and not zero', () => {
  expect(measured({ problem_statement: ' ' })).not.toHaveProperty('unmentioned_fix_identifiers');
  const untested = measured({ test_patch: '' });
  expect(untested).not.toHaveProperty('shared_identifiers');
  expect(untested).toMatchObject({ unmentioned_test_identifiers: null, unmentioned_new_identifiers: 1 });
});

test("SWE-smith's fix adds the lines that its patch removes", () => {
  expect(measured({ instance_id: 'org__pkg.0123abcd.func_pm__x' })).toMatchObject({
    unmentioned_fix_identifiers: 1,
    unmentioned_new_identifiers: 0,
  });
});

test.each([
  ['See core.py.', true],
  ['File "C:\\lib\\pkg\\core.py", line 3', true],
  ['See hardcore.py, the core of it.', false],
])('%s names the changed file: %s', (problem_statement, mentions_file) => {
  expect(measured({ problem_statement })).toMatchObject({ mentions_file, mentions_function: false });
});

test.each([
  [[' def other():', '-    x = 1', '+    x = 2'], ['other']],
  [['     pass', '-LIMIT = 1', '+LIMIT = 2'], []],
  [[' class Other:', '-    x = 1', '+    x = 2'], []],
  [['     pass', '-def other(a):', '+def other(b):'], ['other']],
])('the heading of a hunk is not the changed function in %j', (lines, functions) => {
  const patch = diff('a.py', '@@ -1,2 +1,2 @@ def parse():', ...lines);
  expect(taskOf(read({ patch })).fixText.functions).toEqual(functions);
});

test('a list of tests is read as Python prints it, unless it was cut short', () => {
  for (const FAIL_TO_PASS of [`['a[1, 2]', "it's"]`, `['a[1, 2]'\n "it's"]`])
    expect(read({ FAIL_TO_PASS }).failingTests).toEqual(['a[1, 2]', "it's"]);
  expect(() => read({ FAIL_TO_PASS: "['a' ... 'z']" })).toThrow('"fail_to_pass" cannot be read');
  expect(() => read({ test_patch: 'None yet.' })).toThrow(
    'the test_patch of org__pkg-1 is not a unified diff',
  );
});

test('the fields that identify a stored set never change', () => {
  expect(Object.keys(identityOf(read())).join()).toBe('id,method,repo,commit,created,changes,failingTests');
});

const load = async (workspace: string, file: string, options: Partial<ImportProblemsOptions> = {}) =>
  (await importProblems({ workspace, files: [file], patchOnly: true, ...options })).files[0];
const jsonOf = (...rows: object[]): string =>
  fileOf(rows.map((row) => JSON.stringify(row)).join('\n'), 'tasks.jsonl');

test('CSV, JSON Lines and Parquet give the same set, and the other columns are kept', async () => {
  const workspace = newPath();
  const quoted = Object.values(TASK).map((cell) => `"${cell.replaceAll('"', '""')}"`);
  const parquet = newPath('tasks.parquet');
  await writeUserParquet(
    parquet,
    Object.keys(TASK)
      .map((name) => `"${name}" TEXT`)
      .join(),
    [TASK],
  );
  const check = async (): Promise<void> =>
    expect(
      (await sql({ workspace, query: 'FROM problems JOIN tasks USING (problem_id, set_name, repo, method)' }))
        .rows,
    ).toMatchObject([
      {
        own_difficulty: '15 min - 1 hour',
        difficulty: null,
        version: '3.10',
        created_on: '2021-06-01',
        problem_statement: TASK.problem_statement,
        statement_words: 6,
        match: 'none',
      },
    ]);
  const first = await load(workspace, fileOf(`${Object.keys(TASK)}\r\n${quoted}\r\n`, 'tasks.csv'));
  expect(first?.notes.join()).toContain("own_difficulty (the file's difficulty)");
  await check();
  // The last file has no statement, and must not remove the one that is stored.
  for (const file of [parquet, jsonOf({ ...TASK, problem_statement: undefined })])
    expect(await load(workspace, file)).toMatchObject({ added: 0 });
  await check();
});

test('a column does not replace one of another type, and long texts are left out', {
  tags: ['slow'],
}, async () => {
  const workspace = newPath();
  await load(workspace, jsonOf(TASK));
  await importFeatures({ workspace, sql: 'SELECT problem_id, 7 AS label FROM problems' });
  const again = await load(
    workspace,
    jsonOf({ ...TASK, label: 'hard', minutes: '1.5', script: 'x'.repeat(600) }),
  );
  expect(again?.notes.join()).toContain('long texts, and are not kept: "script"');
  expect(
    (await sql({ workspace, query: 'SELECT label, own_label, minutes, version FROM problems' })).rows,
  ).toEqual([{ label: 7, own_label: 'hard', minutes: 1.5, version: '3.10' }]);
});

test('rows that disagree, and flags that need code, are refused', async () => {
  await expect(load(newPath(), jsonOf(TASK, { ...TASK, version: '4' }))).rejects.toThrow(
    'line 2: this row and line 1 give different values of version',
  );
  await expect(load(newPath(), jsonOf(TASK), { repos: { pkg: '.' } })).rejects.toThrow(
    'cannot be used with --repo',
  );
});
