// The readers that we wrote, on damaged input. Each must read it or refuse it as bad input, and never crash.

import { writeFileSync } from 'node:fs';
import fc from 'fast-check';
import { zipSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import { InputError } from '../../src/core/errors.js';
import { measureTask } from '../../src/difficulty/features/families.js';
import { withInput } from '../../src/import/files/input-file.js';
import { readJson } from '../../src/import/files/json.js';
import { readBreakpointProblems } from '../../src/import/problems/breakpoint-file.js';
import { completed } from '../../src/import/results/attempts.js';
import { RESULT_FORMATS } from '../../src/import/results/formats.js';
import { placeFile } from '../../src/import/tasks/changed-functions.js';
import { taskOf } from '../../src/import/tasks/fix.js';
import { readInstances } from '../../src/import/tasks/instances.js';
import { readBugFile } from '../../src/pipeline/load/bug-file.js';
import { listFunctions } from '../../src/python/functions.js';
import { listMutants } from '../../src/python/mutate/mutants.js';
import { parseIni } from '../../src/repos/ini.js';
import { readRepoList } from '../../src/repos/repo-list.js';
import { fileOf } from '../support/studies.js';

const RUNS = {
  seed: Number(process.env.BREAKPOINT_FUZZ_SEED ?? 1),
  numRuns: Number(process.env.BREAKPOINT_FUZZ_RUNS ?? 250),
};

const PIECES = [
  '',
  '"',
  "'",
  ',',
  ';',
  ':',
  '\n',
  '\t',
  '\\',
  '{',
  '}',
  '[',
  ']',
  '(',
  '-',
  '+',
  '@',
  '0',
  '1e99',
  'null',
  'NaN',
  '\0',
  '\xff',
  '"""',
  '__proto__',
  ' ',
];

const damagedBytes = (sound: Buffer) =>
  fc
    .array(fc.tuple(fc.nat(sound.length), fc.nat(12), fc.constantFrom(...PIECES)), {
      minLength: 1,
      maxLength: 3,
    })
    .map((edits) =>
      edits.reduce(
        (bytes, [at, cut, piece]) =>
          Buffer.concat([bytes.subarray(0, at), Buffer.from(piece, 'latin1'), bytes.subarray(at + cut)]),
        sound,
      ),
    );

/** Still JSON, with one value exchanged for any other. */
const damagedValue = (sound: object) =>
  fc
    .tuple(
      fc.nat(40),
      fc.oneof(fc.jsonValue({ maxDepth: 2 }), fc.constantFrom(null, [], {}, '', -1, 2 ** 40)),
    )
    .map(([chosen, other]) => {
      let seen = 0;
      return Buffer.from(JSON.stringify(sound, (_key, value) => (seen++ === chosen ? other : value)));
    });

const CODE =
  '@cache\ndef f(a, *b):\n    """Doc."""\n    if a < 1 and b:\n        return f"{a!r:>{b}}"\n    return [x for x in b][0]\n\nclass C:\n    async def g(self): pass\n';
const PATCH =
  '--- a/m.py\n+++ b/m.py\n@@ -3,3 +3,4 @@ def f(a, *b):\n     """Doc."""\n-    if a < 1 and b:\n+    if a:\n+        b = 1\n         return f"{a!r:>{b}}"\n';
const LOG = {
  version: 2,
  status: 'success',
  eval: { task: 't', model: 'm' },
  samples: [{ id: 1, epoch: 1, scores: { s: { value: 'C' } }, model_usage: { m: { input_tokens: 1 } } }],
};
const known = { functions: async () => [], idsOfSet: async () => new Set<string>() };

const results = (path: string) =>
  withInput(path, {}, async (file) => {
    for (const { solved } of completed(
      path,
      await RESULT_FORMATS.find(({ detect }) => detect(file)).read(file, {}, known),
      {},
    ))
      expect([true, false, null]).toContain(solved);
  });

const tasks = (path: string) =>
  withInput(path, {}, (file) => {
    for (const task of readInstances(file)) {
      expect(Object.values(measureTask(taskOf(task))).filter(Number.isNaN)).toEqual([]);
      for (const change of task.changes)
        placeFile(change, CODE, [{ qualname: 'f', start_line: 2, end_line: 6 }]);
    }
  });

const READERS: [string, string | Buffer | object, (path: string) => unknown][] = [
  ['CSV', 'Title\nmodel;task;trials;successes;cost\n"a";p;3;2;1,5\nb;p;3;0;\n', results],
  [
    'a JSON table',
    [
      { model: 'a', task: 'p', solved: 1, cost: 1 },
      { model: 'b', task: 'p', solved: 0 },
    ],
    results,
  ],
  [
    "pandas' JSON",
    {
      columns: ['task', 'a'],
      index: [0, 1],
      data: [
        ['p', 1],
        ['q', 0],
      ],
    },
    results,
  ],
  ['py-irt', { subject_id: 'a', responses: { p: 1, q: { trials: 2, successes: 1 } } }, results],
  ['SWE-bench', { resolved_ids: ['a__b-1'], unresolved_ids: ['a__b-2'], error_ids: [] }, results],
  [
    'samples',
    {
      instances_without_flaky_tests: { p: { 0: { resolved: true } } },
      instances_with_flaky_tests: { q: { 0: { test_runs: [true] } } },
    },
    results,
  ],
  [
    'tokenjam',
    {
      original_model: 'a',
      candidate_model: 'b',
      tasks: [{ task_id: 't', samples: 2, original_passes: 1, candidate_passes: 2 }],
    },
    results,
  ],
  ["Inspect's JSON", LOG, results],
  [
    "Inspect's archive",
    Buffer.from(
      zipSync(
        {
          'header.json': Buffer.from(JSON.stringify(LOG)),
          'summaries.json': Buffer.from(JSON.stringify(LOG.samples)),
        },
        { mtime: '2020-01-01' },
      ),
    ),
    results,
  ],
  [
    "Breakpoint's results",
    {
      problem: 'f',
      score: 1,
      metadata: { file_path: 'a.py', tool_usage: [{ tool: 'x' }] },
      config: { model_name: 'm', mode: 'remove' },
    },
    results,
  ],
  [
    "Breakpoint's problems",
    [{ repo: { name: 'r', url: 'u' }, fpath: 'a.py', function_name: 'f', corruption: { code: 'x' } }],
    (path) => withInput(path, {}, readBreakpointProblems),
  ],
  [
    'instances',
    [{ instance_id: 'a__b-1', created_at: '2020-01-01', patch: PATCH, FAIL_TO_PASS: '["t"]' }],
    tasks,
  ],
  ['repos.toml', '[[repo]]\nsource = "a"\npython = "3.10"\ncode_path = ["src"]\n', readRepoList],
  [
    'a file of bugs',
    'repo = "r"\n[[bug]]\nname = "n"\npath = "a.py"\nfunction = "f"\nold = "a"\nnew = "b"\n',
    readBugFile,
  ],
];

describe.each(READERS)('%s', (_name, sound, read) => {
  const isText = typeof sound === 'string' || Buffer.isBuffer(sound);
  const bytes = Buffer.from(isText ? (sound as string) : JSON.stringify(sound));

  test('is read when sound, and read or refused when damaged', async () => {
    const path = fileOf(bytes, 'file');
    await read(path);
    const damaged = isText
      ? damagedBytes(bytes)
      : fc.oneof(damagedBytes(bytes), damagedValue(sound as object));
    await fc.assert(
      fc.asyncProperty(damaged, async (content) => {
        writeFileSync(path, content);
        try {
          await read(path);
        } catch (error) {
          if (!(error instanceof InputError)) throw error;
        }
      }),
      RUNS,
    );
  });
});

test('JSON and JSON Lines read as JSON.parse reads them, each record with its line', () => {
  fc.assert(
    fc.property(
      fc.array(fc.dictionary(fc.string(), fc.jsonValue({ maxDepth: 3 })), { maxLength: 5 }),
      (records) => {
        const texts = records.map((record) => JSON.stringify(record));
        const expected = texts.map((text, at) => ({ value: JSON.parse(text), line: at + 1 }));
        expect([readJson('f', texts.join('\n')), readJson('f', `[${texts.join(',\n')}]`)]).toEqual([
          expected,
          expected,
        ]);
      },
    ),
    RUNS,
  );
});

test('damaged Python and INI never stop their readers', async () => {
  await fc.assert(
    fc.asyncProperty(damagedBytes(Buffer.from(CODE)), async (source) => {
      expect(parseIni(source.toString())).toBeTypeOf('object');
      for (const found of await listFunctions(source)) {
        expect(found.endLine).toBeGreaterThanOrEqual(found.startLine);
        for (const mutant of await listMutants(source, found))
          expect(mutant.content().equals(source)).toBe(false);
      }
    }),
    RUNS,
  );
});
