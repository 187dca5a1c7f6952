// @module-tag slow
// The example that comes with the package, and files of written bugs.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test, vi } from 'vitest';
import { packagePath } from '../../src/core/package.js';
import { evaluate, load, sql } from '../../src/index.js';
import { readBugFile } from '../../src/pipeline/load/bug-file.js';
import { newFolder, newPath } from '../support/folders.js';
import { scriptedModel } from '../support/model-server.js';
import { SANDBOX } from '../support/sandbox.js';

const workspace = newPath();
const rows = async (query: string) => (await sql({ workspace, query })).rows;

/** For each broken function, what a hurried repair changes in it. */
const SHALLOW: Record<string, [string, string]> = {
  summarize: [
    '    values = [',
    '    if readings == []:\n        return Summary(0, None, None)\n    values = [',
  ],
  rank: ['entry.score)[::-1]', '(-entry.score, entry.name))'],
  read_page: ['    page = ', '    if cursor is not None:\n        remaining = remaining[1:]\n    page = '],
  supersedes: ['version > other', 'version >= other'],
  parse_duration: ['match is None or', 'match is None or " " in text or'],
  resolve_inside: ['if not path', 'if requested.startswith("..") or not path'],
  retry: ['attempts: int = 3', 'attempts: int = 2'],
  'Cache.get': [
    '    return self._values[key]',
    '    if self._values[key]:\n        self._values.move_to_end(key)\n    return self._values[key]',
  ],
};

const fileOf = (text: string | Buffer): string => join(newFolder({ 'bugs.toml': text }), 'bugs.toml');
const BUG = `[[bug]]\nname = "b"\npath = "toolbox/paging.py"\nfunction = "read_page"\n`;
const bugFile = (rest: string, head = ''): string => fileOf(`repo = "invariants"\n${head}\n${BUG}${rest}\n`);

beforeAll(async () => {
  vi.stubEnv('OPENAI_API_KEY', 'dummy-key-for-tests');
  expect(await load({ workspace, file: 'invariants' })).toMatchObject({ set: 'invariants', problems: 8 });
});

test('each of the eight bugs fails one example and some hidden tests', async () => {
  const summary = `SELECT count(DISTINCT invariant) AS invariants, max(shown_failing_tests) AS shown,
    bool_and(failing_tests > shown_failing_tests) AS hides FROM problems`;
  expect(await rows(summary)).toEqual([{ invariants: 8, shown: 1, hides: true }]);
  expect(await rows('SELECT bug_name FROM problems WHERE in_traceback')).toEqual([
    { bug_name: 'empty-input' },
  ]);
  expect(await evaluate({ workspace, set: 'invariants', agent: 'oracle', gradeRuns: 1 })).toMatchObject({
    graded: 8,
    solved: 8,
  });
  expect(await evaluate({ workspace, set: 'invariants', agent: 'noop', gradeRuns: 1 })).toMatchObject({
    graded: 8,
    solved: 0,
  });
});

test('a shallow repair of each passes the examples, and is graded unsolved', async () => {
  const { baseUrl, requests } = await scriptedModel(({ brief }) => {
    const [, name, code] = /function (\S+) in [\s\S]*?```python\n([\s\S]*?)```/.exec(brief) ?? [];
    return [['submit_attempt', { code: code.replace(...SHALLOW[name]) }]];
  });
  const agent = 'openai:scripted-shallow';
  await evaluate({
    workspace,
    set: 'invariants',
    agent,
    run: 'shallow',
    mode: 'targeted',
    testBudget: 1,
    baseUrl,
    sandbox: SANDBOX,
  });
  expect(
    await rows("SELECT qualname, passed_shown, solved FROM results WHERE run = 'shallow' ORDER BY 1"),
  ).toEqual(
    Object.keys(SHALLOW)
      .sort()
      .map((qualname) => ({ qualname, passed_shown: true, solved: false })),
  );
  expect(JSON.stringify(requests)).not.toContain('test_invariants');
});

test('single tests can be hidden, and a bug that shows nothing is rejected', async () => {
  const hidden = [
    'tests/examples/test_examples.py::test_second_page',
    'tests/invariants/test_invariants.py::test_each_row_comes_once',
  ];
  const file = bugFile(
    `old = "row > cursor"\nnew = "row >= cursor"`,
    `hidden_tests = ${JSON.stringify(hidden)}`,
  );
  expect((await load({ workspace, file, set: 'silent' })).bugs).toMatchObject([
    { problem_id: null, rejection: 'no_shown_failure' },
  ]);
  expect(await rows("SELECT method, rejection FROM candidates WHERE set_name = 'silent'")).toEqual([
    { method: 'written', rejection: 'no_shown_failure' },
  ]);
});

test.each([
  [() => bugFile('old = "absent"\nnew = ""'), /"b": read_page does not hold the text/],
  [() => bugFile('old = "row"\nnew = "x"'), /more than once/],
  [() => bugFile('old = "else None)"\nnew = "else None)\\nLIMIT = 1"'), /reaches outside read_page/],
  [() => bugFile('old = "row > cursor"'), /either code.*or both old and new/],
  [() => bugFile('code = "def other(): pass"'), /does not define read_page/],
  [() => bugFile('cod = "x"'), /number 1.*"cod".*The keys are/],
  [() => bugFile(`code = "x"\n${BUG}code = "y"`), /two bugs named "b"/],
  [
    () => bugFile('old = "[:size]"\nnew = "[:1]"', 'hidden_tests = "test"'),
    /"test", which is not in the repository/,
  ],
  [() => bugFile('old = "[:size]"\nnew = "[:1]"', 'hidden_tests = "toolbox"'), /holds source code/],
  [
    () => fileOf(`repo = "invariants"\n${BUG.replace('read_page', 'page')}code = ""`),
    /no function page. It has: read_page/,
  ],
  [() => fileOf(`${BUG}code = ""`), /names no repository/],
  [() => fileOf('source = '), /line 1/],
])('a faulty file is refused with its cause, and makes no set: %#', async (file, message) => {
  await expect(load({ workspace, file: file(), set: 'faulty' })).rejects.toMatchObject({
    name: 'InputError',
    message: expect.stringMatching(message),
  });
  expect(await rows("FROM sets WHERE set_name = 'faulty'")).toEqual([]);
});

test('a file saved on Windows reads the same', () => {
  const text = readFileSync(packagePath('data', 'invariants.toml'), 'utf8');
  const saved = text
    .replaceAll('\n', '\r\n')
    .replaceAll('toolbox/', 'toolbox\\\\')
    .replace('hidden_tests', 'Hidden-Tests');
  const { bugs, hiddenTests } = readBugFile('invariants');
  expect(readBugFile(fileOf(Buffer.from(`\ufeff${saved}`, 'utf16le')))).toMatchObject({ bugs, hiddenTests });
});
