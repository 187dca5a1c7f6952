import { expect, test } from 'vitest';
import { findLayout } from '../../src/repos/layout.js';

function layoutOf(listed: string, texts: Record<string, string> = {}, given: string[] = []) {
  const paths = [...listed.split(' '), ...Object.keys(texts)].filter(Boolean);
  const { source_files, import_roots } = findLayout(
    { paths, text: (path) => texts[path] ?? '' },
    'project',
    given,
  );
  return [source_files.join(' '), import_roots];
}

test.each([
  [
    'flat',
    'a/__init__.py a/b.py setup.py docs/conf.py examples/e.py tests/util.py',
    {},
    'a/__init__.py a/b.py',
    [''],
  ],
  ['src', 'src/a/__init__.py noxfile.py release.py test/x.py', {}, 'src/a/__init__.py', ['src']],
  [
    'several packages',
    'a/__init__.py b/__init__.py benchmarks/__init__.py',
    {},
    'a/__init__.py b/__init__.py',
    [''],
  ],
  ['one module', 'six.py test_six.py setup.py tests.py', {}, 'six.py', ['']],
  ['one module in src', 'src/tool.py', {}, 'src/tool.py', ['src']],
  ['a namespace in src', 'src/ns/a/__init__.py', {}, 'src/ns/a/__init__.py', ['src']],
  [
    'a namespace at the root',
    'ns/a/__init__.py',
    { 'tests/test_a.py': 'import ns.a' },
    'ns/a/__init__.py',
    [''],
  ],
  [
    'a package in a plain folder',
    'backend/a/__init__.py',
    { 'tests/test_a.py': 'import a' },
    'backend/a/__init__.py',
    ['backend'],
  ],
  [
    'a package in a folder of the same name',
    'a/a/__init__.py b/b.py',
    { 'a/tests/test_a.py': 'from a import f\nimport b' },
    'a/a/__init__.py b/b.py',
    ['a', 'b'],
  ],
  [
    'a namespace with a module of the same name',
    'a/a.py',
    { 'tests/test_a.py': 'from a import a' },
    'a/a.py',
    [''],
  ],
  [
    'a monorepo',
    'packages/x/src/a/__init__.py packages/x/tests/t.py',
    {},
    'packages/x/src/a/__init__.py',
    ['packages/x/src'],
  ],
  [
    'a module that the package imports',
    'shared.py',
    { 'a/__init__.py': 'import shared' },
    'a/__init__.py shared.py',
    [''],
  ],
  [
    '"test" inside a name',
    'a/__init__.py a/latest.py a/testing.py a/tests/__init__.py a/b_test.py a/conftest.py',
    {},
    'a/__init__.py a/latest.py a/testing.py',
    [''],
  ],
  [
    'a subpackage named test',
    'a/__init__.py a/test/__init__.py a/tests.py',
    {},
    'a/__init__.py a/test/__init__.py a/tests.py',
    [''],
  ],
  [
    'tests under those names',
    'a/__init__.py a/test/util.py a/test/test_a.py',
    { 'a/tests.py': 'import unittest\ndef test_a(): pass' },
    'a/__init__.py',
    [''],
  ],
])('%s', (_name, listed, texts, sources, roots) => {
  expect(layoutOf(listed, texts)).toEqual([sources, roots]);
});

test('a given code path narrows the source, and keeps its import root', () => {
  expect(layoutOf('src/a/__init__.py src/a/b/__init__.py', {}, ['./src/a/b/'])).toEqual([
    'src/a/b/__init__.py',
    ['src'],
  ]);
});

test('no Python, only tests, and a wrong code path each say so', () => {
  expect(() => layoutOf('')).toThrow(/no Python files/);
  expect(() => layoutOf('tests/test_a.py setup.py')).toThrow(/only tests.*--code-path/);
  expect(() => layoutOf('a.py', {}, ['lib'])).toThrow(/no Python source under "lib"/);
});
