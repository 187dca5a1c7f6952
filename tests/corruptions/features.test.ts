import { expect, test } from 'vitest';
import { hunksBetween, merged } from '../../src/corruptions/patches.js';
import { Spectrum } from '../../src/difficulty/measures/spectrum.js';
import { isCrash, passesThrough } from '../../src/difficulty/measures/tracebacks.js';

const covered = (function_id: string, tests: number[], direct_tests: number[] = []) => ({
  function_id,
  tests,
  direct_tests,
  at_import: false,
});
const spectrum = new Spectrum(
  6,
  [
    covered('top', [0, 1], [0, 1]),
    covered('middle', [0, 1, 2], [2]),
    covered('leaf', [0, 1, 2, 3], [1, 3]),
    covered('hook', [3]),
  ],
  [
    { caller_id: 'top', callee_id: 'middle' },
    { caller_id: 'middle', callee_id: 'leaf' },
  ],
);

test('distance follows the calls of the failing tests alone', () => {
  const distances = [[0], [2], [0, 2], [1], [4]].map((tests) => spectrum.distanceTo('leaf', tests));
  expect(distances).toEqual([3, 2, 2, 1, null]);
  expect(spectrum.distanceTo('hook', [3])).toBe(2);
  expect(spectrum.functionsRunBy([2, 3])).toBe(3);
});

test('Ochiai ranks share ties, and hidden tests do not count', () => {
  const ranks = (hidden: number[]) =>
    ['top', 'middle', 'leaf', 'hook'].map(spectrum.ochiaiRanks([0, 1], new Set(hidden)));
  expect(ranks([])).toEqual([1, 2, 3, 5]);
  expect(ranks([2])).toEqual([1.5, 1.5, 3, 5]);
});

test.each([
  ['t.py:3: in test_a\n    assert f() == 1\nE   assert 2 == 1\nE    +  where 2 = f()', false],
  ['t.py:3: in test_a\n    self.assertEqual(f(), 1)\nE   AssertionError: 2 != 1', false],
  ['t.py:3: in test_a\n    with raises(E):\nE   Failed: DID NOT RAISE', false],
  ['lib.py:9: in f\n    a[1]\nE   IndexError: assert nothing\nE   AssertionError in its text', true],
  [
    'lib.py:9: in f\n    a[1]\nE   KeyError: 1\n\nDuring handling:\nt.py:3: in t\n    assert 0\nE   assert 0',
    false,
  ],
  ['t.py:3: in t\n    same(a, b)\nE   AssertionError: a != b\nE   - lo\n...\nng line\nE   + other', false],
  ['t.py:3: in t\n    f()\nlib.p\n...\nin f\n    a[1]\nE   KeyError: 1', true],
  ['002 >>> f()\nExpected:\n    1\nGot:\n    2', false],
  ['002 >>> f()\nUNEXPECTED EXCEPTION: KeyError(1)', true],
])('%j is a crash: %s', (message, expected) => {
  expect(isCrash({ test: 't', message })).toBe(expected);
});

test('a traceback names a function by its file and lines, not by a name that others share', () => {
  const place = { path: 'pkg/lib.py', startLine: 5, endLine: 9 };
  const frames = [
    'pkg/lib.py:9: in <listcomp>',
    '/work/repo/pkg/lib.py:5: in f',
    'pkg/lib.py:10: in f',
    'mypkg/lib.py:6: in f',
    'E   where 2 = f()',
  ];
  expect(frames.map((message) => passesThrough({ test: 't', message }, place))).toEqual([
    true,
    true,
    false,
    false,
    false,
  ]);
});

test("a frame counts from a folder below the root, and in a doctest's form", () => {
  const place = { path: 'python/pkg/lib.py', startLine: 5, endLine: 9 };
  const frames = [
    'pkg/lib.py:6: in f',
    '  File "/sandbox/repo/python/pkg/lib.py", line 6, in f',
    'lib.py:6: in f',
  ];
  expect(frames.map((message) => passesThrough({ test: 't', message }, place))).toEqual([true, true, false]);
});

test('changes are measured and merged by their bytes', () => {
  const [original, first, second] = [
    'a < b\r\nkeep\r\nx()\r\n',
    'a <= b\r\nkeep\r\nx()\r\n',
    'a < b\r\nkeep\r\n',
  ].map((text) => Buffer.from(text));
  const both = merged(original, [second, first]) as Buffer;
  expect(both.toString()).toBe('a <= b\r\nkeep\r\n');
  expect(hunksBetween(original, both)).toEqual([
    { line: 1, lines: 2, bytes: 1 },
    { line: 3, lines: 1, bytes: 4 },
  ]);
  expect(merged(original, [second, Buffer.from('a < b\r\nkeep\r\ny()\r\n')])).toBeUndefined();
});
