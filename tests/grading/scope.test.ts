// The rule of scope, on text alone. The repository's own Python applies it.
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


def other(items):
    return len(items)


class Cart:
    def size(self):
        return self.count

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
