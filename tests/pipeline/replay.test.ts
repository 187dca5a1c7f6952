// Answers that were made elsewhere, and grading that wants only the verdict.
import { beforeAll, expect, test } from 'vitest';
import { writeUserParquet } from '../../src/db/user-parquet.js';
import { withPatch } from '../../src/grading/apply-patch.js';
import { dryRun } from '../../src/import/answers/evaluate.js';
import { evaluate, type SweepOptions, sweep } from '../../src/index.js';
import { withBody } from '../../src/python/body.js';
import { putSnapshot, Tree } from '../../src/repos/tree.js';
import { listRecords } from '../../src/store/records.js';
import { Workspace } from '../../src/store/workspace.js';
import { newPath } from '../support/folders.js';
import { SANDBOX } from '../support/sandbox.js';
import { DISCOUNT, PRICES_FILE, shopSet } from '../support/shop-set.js';
import { fileOf } from '../support/studies.js';

const { workspace, rows, make } = shopSet();
const BASE = { workspace, set: 'both', sandbox: SANDBOX, gradeRuns: 1 } as const;
const AT = { repo: 'shop', path: PRICES_FILE, qualname: 'discount' };
const RIGHT = 'return cents * (100 - percent) // 100';
const PATCH = `--- a/${PRICES_FILE}\n+++ b/${PRICES_FILE}\n@@ -2,2 +2,2 @@\n     """Take a whole percentage off, rounding down."""\n-    pass\n+    ${RIGHT}\n`;

const jsonl = (answers: object[], name = 'answers.jsonl') =>
  fileOf(answers.map((row) => JSON.stringify(row)).join('\n'), name);
const replay = (file: string, options: Partial<SweepOptions> = {}) =>
  sweep({ ...BASE, agents: [`replay:${file}`], ...options });
const plan = (file: string, options: Partial<SweepOptions> = {}) =>
  dryRun({ ...BASE, agents: [`replay:${file}`], ...options });
const needsSandbox = test.skipIf(SANDBOX === 'none');
let problem_id: string;

beforeAll(async () => {
  await make();
  problem_id = (await rows("SELECT problem_id FROM problems WHERE set_name = 'one'"))[0].problem_id as string;
});

test.each([
  ['no indentation', 'if a:\n    b()\nreturn 1', '    if a:\n        b()\n    return 1'],
  [
    'that of a method',
    '\n        if a:\n            b()\n        return 1',
    '\n    if a:\n        b()\n    return 1',
  ],
  [
    'a trimmed first line',
    'if a:\n            b()\n        return 1',
    '    if a:\n        b()\n    return 1',
  ],
  ['one trimmed block', 'if a:\n            b()', '    if a:\n                b()'],
  ['a trimmed statement', 'b()\n        return 1', '    b()\n    return 1'],
  ['tabs', '\tif a:\n\t\tb()', '    if a:\n            b()'],
  ['a string of two lines', '  return """x\n y"""', '    return """x\n y"""'],
  [
    'a helper after it',
    '    return g()\n\ndef g():\n    return 1',
    '    return g()\n\ndef g():\n    return 1',
  ],
  [
    'an inner function of the same name',
    'def f():\n    pass\nreturn f',
    '    def f():\n        pass\n    return f',
  ],
])('a body with %s', async (_, body, expected) => {
  const source = Buffer.from('class A:\n    @property\n    def f(self) -> "x:y": "Doc."; pass\n');
  expect(await withBody(source, { qualname: 'A.f', ordinal: 0 }, body)).toBe(
    `def f(self) -> "x:y":\n    "Doc."\n${expected}`,
  );
});

test('a patch keeps line endings and encodings, adds files, and cannot leave the tree', () => {
  const store = new Workspace(newPath());
  const old = Buffer.from('# coding: latin-1\r\na = "é"\r\n', 'latin1');
  const tree = Tree.open(store, putSnapshot(store, [])).with('m.py', old);
  const added = (path: string) => `--- /dev/null\n+++ b/${path}\n@@ -0,0 +1 @@\n+b = 1\n`;
  const patched = withPatch(
    tree,
    `--- a/m.py\n+++ b/m.py\n@@ -9 +9 @@\n-a = "é"\n+a = "ü"\n${added('n.py')}`,
  );
  expect(patched.read('m.py').toString('latin1')).toBe('# coding: latin-1\r\na = "ü"\r\n');
  expect(patched.text('n.py')).toBe('b = 1\n');
  expect(() => withPatch(tree, added('../n.py'))).toThrow('cannot be a file');
  expect(() => withPatch(tree, 'I could not fix it.')).toThrow('not a unified diff');
});

needsSandbox('each agent gets a run, and a problem without an answer is not attempted', async () => {
  const notices: string[] = [];
  const { runs } = await replay(
    jsonl([
      { agent: 'a', ...AT, body: RIGHT },
      { agent: 'a', problem_id, code: `\`\`\`python\n${DISCOUNT}\`\`\`` },
      { agent: 'a', problem_id, patch: PATCH },
      { agent: 'b', ...AT, body: 'return cents' },
      { agent: 'b', ...AT, body: 'return (' },
      { agent: 'b', problem_id, patch: PATCH.replace('-    pass', '-    other') },
      { agent: 'b', problem_id, patch: null },
      { agent: 'b', ...AT, qualname: 'label', body: 'return 1' },
    ]),
    { onEvent: (event) => event.type === 'notice' && notices.push(event.message) },
  );
  expect(runs).toMatchObject([
    { run: 'both-replay:a', agent: 'replay:a', planned: 3, solved: 3, pending: 0, not_applied: 0 },
    { run: 'both-replay:b', planned: 4, graded: 4, solved: 0, not_applied: 3 },
  ]);
  expect(
    await rows("SELECT failure_kind, notes FROM results WHERE agent = 'replay:b' ORDER BY sample"),
  ).toEqual([
    { failure_kind: 'still_failing', notes: null },
    { failure_kind: 'does_not_compile', notes: expect.stringContaining('never closed') },
    { failure_kind: 'no_submission', notes: expect.stringContaining('does not fit') },
    { failure_kind: 'no_submission', notes: 'The answer is empty.' },
  ]);
  expect(notices.join('\n')).toMatch(/Left out 1 answer .*label[\s\S]*no answer to 1 of 2 problems/);
});

needsSandbox('a file may grow, and a changed answer makes another solver', async () => {
  const first = { agent: 'a', ...AT, body: RIGHT };
  const more = { agent: 'a', ...AT, qualname: 'total', body: 'return 0' };
  expect(await plan(jsonl([first, more]))).toMatchObject([{ run: 'both-replay:a', attempts: 2, to_make: 1 }]);
  const changed = jsonl([{ ...first, body: 'return cents' }]);
  await expect(plan(changed, { run: 'both-replay:a' })).rejects.toThrow('answers');
  const [again] = (await replay(changed)).runs;
  expect(again).toMatchObject({ run: expect.stringMatching(/^both-replay:a-\w{6}$/), graded: 1, solved: 0 });
  expect(await plan(changed)).toMatchObject([{ run: again.run, to_make: 0 }]);
  expect(await plan(jsonl([first]))).toMatchObject([{ run: 'both-replay:a', to_make: 0 }]);
});

needsSandbox("CSV, Parquet and SWE-bench's predictions give the same attempts", async () => {
  const parquet = newPath('a.parquet');
  await writeUserParquet(parquet, 'problem_id TEXT, sample INT, patch TEXT', [
    { problem_id, sample: 2, patch: PATCH },
  ]);
  const csv = `\uFEFFProblem ID;Sample;Patch\r\n${problem_id};2;"${PATCH.replaceAll('"', '""').replaceAll('\n', '\r\n')}"\r\n`;
  const prediction = {
    instance_id: problem_id,
    model_name_or_path: 'a',
    sample: 2,
    model_patch: PATCH,
    patch: 'the fix',
  };
  for (const file of [
    parquet,
    fileOf(csv, 'a.csv'),
    jsonl([prediction]),
    jsonl([{ [problem_id]: prediction }], 'preds.json'),
  ])
    expect(await plan(file)).toMatchObject([{ agent: 'replay:a', attempts: 1, to_make: 0 }]);
});

test.each<[object[], string]>([
  [[{ ...AT, completion: RIGHT }], 'needs one of the columns code'],
  [[{ name: 'discount', body: RIGHT }], 'needs the column problem_id'],
  [[{ ...AT, body: RIGHT, code: DISCOUNT }], 'line 1: it has both code and body'],
  [[{ ...AT, body: RIGHT, sample: -1 }], 'sample must be a whole number'],
  [[{ ...AT, path: 'prices.py', body: RIGHT }], `path "${PRICES_FILE}"`],
  [
    [0, 1].map((body) => ({ ...AT, sample: 0, body: `return ${body}` })),
    'line 2: answers already has another answer',
  ],
])('%j is refused', (answers, cause) => expect(plan(jsonl(answers))).rejects.toThrow(cause));

test('evaluate() makes one run, so it refuses a file with two agents', () =>
  expect(
    evaluate({
      ...BASE,
      agent: `replay:${jsonl(['x', 'y'].map((agent) => ({ agent, ...AT, body: RIGHT })))}`,
    }),
  ).rejects.toThrow('Use sweep()'));

needsSandbox(
  '--verdict-only gives the same verdicts and no score, and a later command adds the scores',
  async () => {
    const file = jsonl(
      [
        { body: 'return cents + 1' },
        { body: 'kept = 100 - percent\nreturn cents * kept // 100' },
        // A fork cannot try these two, because they change more than the body.
        { code: 'import math\ndef discount(cents, percent):\n    return math.ceil(cents / 3)' },
        {
          code: 'import math\ndef discount(cents, percent):\n    return math.floor(cents * (100 - percent) / 100)',
        },
        { body: 'from unittest.mock import ANY\nreturn ANY' },
      ].map((answer) => ({ ...AT, ...answer })),
      'quick.jsonl',
    );
    const results = () =>
      rows(
        "SELECT solved, score, still_failing, failure_kind FROM results WHERE agent = 'replay:quick' ORDER BY sample",
      );
    expect((await replay(file, { verdictOnly: true })).runs).toMatchObject([{ solved: 2, mean_score: null }]);
    const unscored = [false, true, false, true, false].map((solved) => ({
      solved,
      score: null,
      still_failing: null,
      failure_kind: null,
    }));
    expect(await results()).toEqual(unscored.with(4, { ...unscored[4], failure_kind: 'tampering' }));
    expect(await rows("FROM test_results WHERE agent = 'replay:quick'")).toEqual([]);
    const failed = listRecords(new Workspace(workspace), 'test_run').filter(
      (run) => run.tests === 'until_failure' && run.failing.length > 0,
    );
    // A fork reports no message.
    expect(failed.map(({ failing, failures }) => [failing.length, failures.length]).sort()).toEqual([
      [1, 0],
      [1, 1],
    ]);

    await replay(file);
    expect((await results()).map(({ solved, still_failing }) => [solved, still_failing])).toEqual([
      [false, 5],
      [true, 0],
      [false, 4],
      [true, 0],
      [false, 0],
    ]);
  },
);
