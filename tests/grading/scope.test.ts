// The rule of scope, on text alone. The repository's own Python applies it.
import { execFileSync } from 'node:child_process';
import { beforeAll, describe, expect, test } from 'vitest';
import { changesOf, flagsFor, permittedPart } from '../../src/grading/permitted.js';
import { applyRule } from '../../src/grading/rules.js';
import type { Suite } from '../../src/pytest/suite.js';
import { suiteOf } from '../support/suites.js';

const FILE = 'shop/cart.py';
const TESTS = 'tests/test_cart.py';
const CART = `"""The cart."""
from __future__ import annotations
import os.path
from math import floor

RATE = 2
TABLE = {}
try:
    from json import loads
except ImportError:
    loads = None
for i in range(0):
    print(i)


def other(items):
    return len(items)


def keep(filter):
    return filter


class Cart:
    def size(self):
        return self.count.real

    @property
    def total(self):
        pass

    @total.setter
    def total(self, value):
        self.count = value


def target(n):
    pass
`;
const TEST_TEXT = `import pytest
from shop.cart import other


@pytest.mark.parametrize("items", [[], ()])
def test_other(items):
    assert other(items) == 0
`;
const NAMED = ['target', 'Cart.total'].map((qualname) => ({ path: FILE, qualname, ordinal: 0 }));
const REPAIRED = CART.replace('(n):\n    pass', '(n):\n    return n').replace(
  '        pass',
  '        return 1',
);

let suite: Suite;
beforeAll(async () => {
  suite = await suiteOf({
    'shop/__init__.py': '',
    [FILE]: CART,
    'flat.py': 'X = 1\n',
    [TESTS]: TEST_TEXT,
    'tests/helpers.py': 'import flat\n',
  });
});

async function permit(text: string, files: Record<string, string> = {}) {
  const changed = Object.entries({ [FILE]: text, ...files }).reduce(
    (tree, [path, content]) => tree.with(path, Buffer.from(content)),
    suite.tree,
  );
  const { tree, notes } = await permittedPart(suite, NAMED, changed);
  return { text: tree.read(FILE).toString(), paths: tree.changesSince(suite.tree), notes };
}

describe('an addition stays', () => {
  const ADDITIONS = [
    ['import os.path\n', 'import os.path\nimport re\n'],
    ['import os.path\n', 'import os.path, sys as system\nimport os\n'],
    ['import floor\n', 'import (\n    ceil,\n    floor,\n)\n'],
    ['import floor\n', 'import floor\ntry:\n    import numpy\nexcept ImportError:\n    numpy = None\n'],
    [
      'RATE = 2\n',
      'RATE = 2\n_SEEN: dict = {}\nfor _key in "ab":\n    _SEEN[_key] = RATE\n_SEEN.update(c=1)\n',
    ],
    ['def target', '@staticmethod\ndef _helper(n):\n    return """a\n  b"""\n\n\ndef target'],
    [
      'RATE = 2\n',
      'RATE = 2\nfrom fnmatch import filter\n_T = dict(vars(str))\nfor i in "ab":\n    _T[i] = 1\n',
    ],
    ['import loads', 'import loads, dumps'],
    ['return n\n', 'return n\ntarget.cache = {}\n'],
    [
      '    @property',
      '    def __init__(self):\n        self.n = 1\n\n    def real(self):\n        return 1\n\n    @property',
    ],
    ['def target', 'class _Box:\n    size = 1\n\n\ndef target'],
    ['    @property', '    LIMIT = 3\n\n    def _sum(self):\n        return 1\n\n    @property'],
  ];

  test.each(ADDITIONS)('%j as %j, byte for byte', async (from, to) => {
    const text = REPAIRED.replace(from, to);
    expect(await permit(text)).toMatchObject({ text, notes: [] });
  });

  test.each(ADDITIONS)('%j as %j, beside a change that is dropped', async (from, to) => {
    const { text, notes } = await permit(REPAIRED.replace(from, to).replace('len(items)', '0'));
    expect(notes).toEqual([`dropped the change to \`def other(items):\` in ${FILE}`]);
    for (const part of [...to.split('\n'), 'return len(items)', 'return n\n', 'return 1'])
      expect(text).toContain(part);
    expect(await applyRule(suite, 'compile_fault', Buffer.from(text))).toBeNull();
  });

  test('whatever the indentation and line breaks that the agent saved it with', async () => {
    const saved = `\ufeff${REPAIRED.replace('    @property', '    def _sum(self):\n        return 2\n    @property')}RATE = 3\n`;
    const { text } = await permit(saved.replaceAll('    ', '\t').replaceAll('\n', '\r\n'));
    expect(text).toContain('\n    def _sum(self):\n    \treturn 2\n');
    expect(text).not.toMatch(/\r|RATE = 3/);
    expect(await applyRule(suite, 'compile_fault', Buffer.from(text))).toBeNull();
  });

  test('of an import, the names that rebind nothing', async () => {
    const { text, notes } = await permit(`${REPAIRED}from cmath import sqrt, log as floor\n`);
    expect([text, notes]).toEqual([
      `${REPAIRED}from cmath import sqrt\n`,
      [expect.stringContaining('rebinds floor')],
    ]);
  });

  test('a star import, above the names that it could hide', async () => {
    expect((await permit(`${REPAIRED}from cmath import *\n`)).text).toContain(
      'annotations\nfrom cmath import *\nimport os',
    );
  });
});

test.each([
  ['RATE = 2', 'RATE = 3'],
  ['RATE = 2\n', ''],
  ['import floor', 'import ceil as floor'],
  ['class Cart:', 'class Cart(list):'],
  ['self.count = value', 'self.count = 0'],
  ...[
    'RATE += 1',
    'del RATE',
    'def other(items):\n    return 0',
    'def len(items):\n    return 0',
    'if True:\n    other = None',
    'for RATE in [1]:\n    pass',
    '_x = (RATE := 3)',
    'import sys as os',
    'TABLE["a"] = 1',
    'TABLE.update(a=1)',
    'Cart.size = len',
    'os.path.join = max',
    'setattr(Cart, "size", len)',
    'globals()["RATE"] = 3',
    'class _Sly:\n    global RATE\n    RATE = 3',
  ].map((line) => ['return n\n', `return n\n${line}\n`]),
  ...['size = 0', 'count = 0', 'def __eq__(self, other):\n        return True'].map((line) => [
    '    @property',
    `    ${line}\n\n    @property`,
  ]),
])('%j as %j is dropped, and the targets stay', async (from, to) => {
  const { text, notes } = await permit(REPAIRED.replace(from, to));
  expect([text, notes.length > 0]).toEqual([REPAIRED, true]);
});

test('a target that does not compile is kept, so that the agent hears of it', async () => {
  const text = CART.replace('(n):\n    pass', '(n):\n    return (');
  expect(await permit(text)).toMatchObject({ text, notes: [] });
});

test.each([
  ['shop/sums.py', true],
  ['shop/more/__init__.py', true],
  ['sums.py', true],
  ['sums/inner.py', true],
  ['scratch.py', false],
  ['shop/cart/__init__.py', false],
  ['shop/conftest.py', false],
  ['shop/test_sums.py', false],
  ['tests/sums.py', false],
  ['__init__.py', false],
  ...['json', 'pluggy', 'helpers', 'sitecustomize'].map((name) => [`${name}.py`, false]),
] as [string, boolean][])('the new file %s is kept: %s', async (path, isKept) => {
  const text = REPAIRED.replace('return n', 'import sums, json, pluggy, helpers, sitecustomize');
  expect((await permit(text, { [path]: 'Y = 1\n' })).paths.includes(path)).toBe(isKept);
});

test('another source file may gain code, and keeps what it has', async () => {
  expect((await permit(REPAIRED, { 'flat.py': 'X = 1\nY = 2\n' })).paths).toContain('flat.py');
  expect((await permit(REPAIRED, { 'flat.py': 'X = 2\n' })).paths).not.toContain('flat.py');
});

test.each([
  ['== 0\n', '== 0\n\n\ndef test_more():\n    assert other([1]) == 1\n', false],
  ['== 0\n', '== 0\n    assert other("a") == 1\n', false],
  ['== 0\n', '== 0\n\n\n@pytest.mark.skip\nclass TestLater:\n    def test_a(self):\n        pass\n', false],
  ['== 0\n', '== 0\n\n\ndef test_half_written(\n', false],
  ['    assert', '    with pytest.raises(TypeError):\n        other(1)\n    assert', false],
  ['== 0\n', '== 0\nfrom unittest.mock import patch\n@patch("os.sep")\ndef test_p(sep): pass\n', false],
  ['== 0\n', '== 0\n@pytest.fixture\ndef setup_points(): pass\ndef run(x): pass\n', false],
  ['    assert', '    items = []\n    assert', true],
  ['import other', 'import other, target', false],
  ['[[], ()]', '[[], (), ""]', false],
  ['[[], ()]', '[[]]', true],
  ['== 0', '>= 0', true],
  ['    assert', '    return\n    assert', true],
  ['@pytest', '@pytest.mark.skip\n@pytest', true],
  ['== 0\n', '== 0\n\n\ndef test_other():\n    pass\n', true],
  ['== 0\n', '== 0\nother = len\n', true],
  ['== 0\n', '== 0\npytestmark = pytest.mark.skip\n', true],
  ['== 0\n', '== 0\n@pytest.fixture(autouse=True)\ndef quiet():\n    pytest.skip()\n', true],
])('in a test file, %j as %j is flagged: %s', async (from, to, isFlagged) => {
  const edited = suite.tree.with(TESTS, Buffer.from(TEST_TEXT.replace(from, to)));
  expect(await flagsFor(suite, changesOf(suite.tree, edited))).toEqual(
    isFlagged ? [`changed_tests: ${TESTS}`] : [],
  );
});

describe('what is sent along with a function', () => {
  const GIVEN = 'def f(n):\n    pass\n\n\ndef later(n):\n    return n + 1\n';
  async function send(file: string, body: string, ...extras: string[]) {
    const content = Buffer.from(file.replace(/(?<=def f\(n\):\n {4}).*/, body));
    const statements = extras.map((text) => Buffer.from(text));
    const placed = await applyRule(suite, 'place', Buffer.from(GIVEN), content, ['f', 0], statements);
    return { text: placed.content.toString(), dropped: placed.dropped };
  }
  const resultOf = (text: string): string =>
    execFileSync(suite.environment.interpreter.executable, ['-c', `${text}\nprint(f(1))`])
      .toString()
      .trim();

  test.each([
    ['return _T', ['_T = {}', 'for c in "a": _T[c] = 1', 'for c in "b": _T[c] = 2'], "{'a': 1, 'b': 2}"],
    ['return _D', ['_D = [1]', '_D = _D + [2]'], '[1, 2]'],
    ['return _S', ['def _s(): return later(1)', '_S = _s()'], '2'],
    ['return f.cache', ['f.cache = 7'], '7'],
    [
      'return _g(n), _g("")',
      [
        'import functools',
        '@functools.singledispatch\ndef _g(x): return 0',
        '@_g.register(int)\ndef _(x): return 1',
        '@_g.register(str)\ndef _(x): return 2',
      ],
      '(1, 2)',
    ],
  ])('%j works with %j, and again if only the function is sent', async (body, extras, result) => {
    const first = await send(GIVEN, body, ...extras);
    const [alone, again] = [await send(first.text, body), await send(first.text, body, ...extras)];
    expect([first, alone, again].map(({ text }) => resultOf(text))).toEqual([result, result, result]);
  });

  test('a trial is left out, and an addition goes when it is replaced or no longer used', async () => {
    const first = await send(
      GIVEN,
      'return _h()',
      'import absent',
      'def _h(): return absent.x',
      'x = f(2)',
      '@overload\ndef f(n): ...',
    );
    expect(first.dropped).toEqual(['x = f(2)', '@overload']);
    expect(resultOf((await send(first.text, 'return _h()', 'def _h(): return 5')).text)).toBe('5');
  });
});

test('a neutral edit moves lines and renames a variable, but none that is reached by name', async () => {
  const source = `"""Doc."""
def a(n):
    total = n
    return total, "é", total
def b():
    x = 1
    return locals()
def c():
    y = 1
    return f"{y=}"
`;
  expect((await applyRule(suite, 'neutral_edit', Buffer.from(source))).toString()).toBe(
    source
      .replace('\n', '\nimport colorsys\n')
      .replaceAll('def ', '\ndef ')
      .replaceAll('total', 'total_renamed'),
  );
});
