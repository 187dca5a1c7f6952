import { describe, expect, test } from 'vitest';
import {
  EditError,
  otherStatements,
  removeBodies,
  removeBody,
  replaceFunction,
} from '../../src/python/edit.js';
import { listFunctions, readFunction } from '../../src/python/functions.js';

const ref = (qualname: string, ordinal = 0) => ({ qualname, ordinal });
const removed = async (source: string, qualname = 'f'): Promise<string> =>
  (await removeBody(Buffer.from(source), ref(qualname))).toString();
const replaced = async (source: string, qualname: string, code: string, ordinal = 0): Promise<string> =>
  (await replaceFunction(Buffer.from(source), ref(qualname, ordinal), code)).toString();

test('several bodies go at once, a nested one with the function that holds it', async () => {
  const source = 'def f():\n    def g():\n        return 1\n    return g\ndef h(): return 2\nX = 3\n';
  const content = await removeBodies(
    Buffer.from(source),
    ['h', 'f.g', 'f'].map((name) => ref(name)),
  );
  expect(content.toString()).toBe('def f():\n    pass\ndef h(): pass\nX = 3\n');
});

const PROPERTY = `class A:
    @property
    def x(self):
        return 1

    @x.setter
    def x(self, value):
        self.text = """a
  b
        c"""
`;

describe('removeBody', () => {
  test.each([
    ['a one-line body', 'def f(): return 1  # one\nx = 2\n', 'def f(): pass\nx = 2\n'],
    ['a one-line docstring', 'def f(): "doc"; return 1\n', 'def f(): "doc"; pass\n'],
    ['no final line break', 'def f():\n  return 1', 'def f():\n  pass'],
    ['a decorated first statement', 'def f():\n    @g\n    def h(): ...\n', 'def f():\n    pass\n'],
    ['an f-string, which is no docstring', 'def f():\n    f"{secret}"\n', 'def f():\n    pass\n'],
    ['a statement after the docstring', 'def f():\n\t"doc"; x = 1\n', 'def f():\n\t"doc"\n\tpass\n'],
    ['lone carriage returns', 'def f():\r  return 1\rx = 1\r', 'def f():\r  pass\rx = 1\r'],
    [
      'comments all round',
      'def f():  # noqa\n    # top\n    """doc"""  # side\n# low\n    x()\n\n    # tail\n\n# next\ny = 1\n',
      'def f():  # noqa\n    """doc"""\n    pass\n\n# next\ny = 1\n',
    ],
    [
      'a BOM, emoji, CRLF and a form feed',
      '\ufeffs = "🎉"\r\n\f\r\nasync def f(\r\n  a,  # 🎉\r\n) -> int:\r\n\treturn (\r\n1)\r\nz = 1\r\n',
      '\ufeffs = "🎉"\r\n\f\r\nasync def f(\r\n  a,  # 🎉\r\n) -> int:\r\n\tpass\r\nz = 1\r\n',
    ],
  ])('%s', async (_name, source, expected) => {
    expect(await removed(source)).toBe(expected);
  });

  test.each([
    ['latin-1', '\xe9\xff'],
    ['shift_jis', '\x93\xfa\x96\x7b\x95\x5c'],
    ['utf-8', '\xff\xfe'],
  ])('keeps the bytes of a file declared as %s', async (coding, raw) => {
    const file = (body: string) =>
      Buffer.from(
        `# coding: ${coding}\ns = "${raw}"\ndef f():\n    "${raw}"\n    ${body}\n# ${raw}\n`,
        'latin1',
      );
    expect(await removeBody(file(`return "${raw}"`), ref('f'))).toEqual(file('pass'));
  });

  test('names a function that is not there', async () => {
    await expect(removed('def f(): pass\n', 'g')).rejects.toThrow('no function g');
  });
});

describe('replaceFunction', () => {
  test('hits the setter, keeps its decorator and leaves a multi-line string alone', async () => {
    const result = await replaced(PROPERTY, 'A.x', "def x(self, value):\n  return '''p\nq\n  r'''\n", 1);
    expect(result).toBe(
      `${PROPERTY.split('def x(self, value)')[0]}def x(self, value):\n      return '''p\nq\n  r'''\n`,
    );
  });

  test('replaces the decorators when the code has its own, even after trimming', async () => {
    const result = await replaced(PROPERTY, 'A.x', '@cached\n        def x(self):\n            return 2');
    expect(result).toBe(PROPERTY.replace('@property', '@cached').replace('return 1', 'return 2'));
  });

  test('uses the line endings of the file', async () => {
    expect(await replaced('def f():\r\n  pass\r\n', 'f', 'def f():\n  return 1\n')).toBe(
      'def f():\r\n  return 1\r\n',
    );
  });

  test('leaves out other statements, which can be had one by one', async () => {
    const code = 'import os\n@cache\ndef g():\n    pass\ndef f():\n    return g()\nprint(\n  f())\n';
    expect(await replaced('def f(): pass\n', 'f', code)).toBe('def f():\n    return g()\n');
    expect(await otherStatements(code, 'f')).toEqual([
      'import os',
      '@cache\ndef g():\n    pass',
      'print(\n  f())',
    ]);
  });

  test.each([
    ['return 1', 'does not define f'],
    ['', 'does not define f'],
    ['class A:\n    def f(self): pass', 'it defines A.f'],
    ['def f(): pass\ndef f(): pass', 'defines f 2 times'],
    ['def f(): return "🎉"', 'cannot hold "🎉"'],
  ])('rejects %j', async (code, message) => {
    const attempt = replaced('# coding: latin-1\ndef f(): pass\n', 'f', code);
    await expect(attempt).rejects.toThrow(EditError);
    await expect(attempt).rejects.toThrow(message);
  });
});

test('listFunctions tells a getter from its setter', async () => {
  expect(await listFunctions(Buffer.from(PROPERTY))).toEqual([
    { qualname: 'A.x', ordinal: 0, startLine: 3, endLine: 4 },
    { qualname: 'A.x', ordinal: 1, startLine: 7, endLine: 10 },
  ]);
});

test('readFunction dedents everything but strings', async () => {
  expect(await readFunction(Buffer.from(PROPERTY), ref('A.x', 1))).toBe(
    '@x.setter\ndef x(self, value):\n    self.text = """a\n  b\n        c"""\n',
  );
});
