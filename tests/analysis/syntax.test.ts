// Valid Python that tree-sitter's grammar rejects or misreads, and Python that is not valid.
import { expect, test } from 'vitest';
import { calleesOfMain, extract } from './project.js';

test.each([
  [
    'a default for a type parameter',
    'def inner[T: int = bool, *Ts = *tuple[int], **P = [int]](): pass\n f()',
  ],
  ['a continuation line below its block', 'x = (1 +\nf())'],
  ['an assignment that starts with type', 'type(f()).foo = 1'],
  ['a type alias', 'type A[T = int] = list[T]; f()'],
  ['a star before a method call', 'return *m.f(), 1'],
  ['a star before a bracket', 'return *(f()), *[1]'],
  ['a star that starts the line', '*a, b = f()'],
  ['a format that looks like a walrus', 'f"{f:=10}"; f()'],
  ['a call in a format specification', 'f"{1:>{f()}}"'],
  ['quotes, a comment and line breaks inside a field', 'f"{"a" + f( # why\n)!r}"'],
  ['a template string', 't"{f()}"'],
  ['a raw string that ends in backslashes', "r'\\\\' + f()"],
  ['print and exec as names', 'print >> f(), exec'],
  ['match and case as names', 'match = case = f(); match[case]'],
  ['exceptions without parentheses', 'try: pass\n except A, B: f()'],
  ['except*', 'try: pass\n except* A as e: f()'],
  ['parenthesised context managers', 'with (a as b, f() as c,): pass'],
  ['a name that normalises to another', 'ｆ()'],
  ['an assertion message', 'assert 1, f()'],
])('%s loses no function and no call', (_name, body) => {
  const source = `import m\ndef main():\n ${body}\ndef f(): pass\n`;
  expect(calleesOfMain(source)).toEqual(['f name']);
  expect(extract(source).functions.at(-1)).toMatchObject({
    qualname: 'f',
    startLine: source.split('\n').length - 1,
  });
});

test('every kind of def is a row', () => {
  const { functions } = extract(`
    async def a():
        def b(): pass
        class C:
            def d(self): pass
    try:
        def a(): pass
    finally:
        match 1:
            case _:
                if 1: pass
                elif 2:
                    def a(): pass`);
  expect(functions.map(({ qualname, ordinal }) => `${qualname} ${ordinal}`)).toEqual([
    'a 0',
    'a.b 0',
    'a.C.d 0',
    'a 1',
    'a 2',
  ]);
});

test.each([
  ['Python 2', 'print "old"'],
  ['an open bracket', 'x = (1,'],
  ['an open string', 'x = "a'],
  ['a broken header', 'if x ==:\n   pass'],
  ['a clause with no statement', 'else:\n   pass'],
  ['a character that is no name', '€ = 1'],
])('%s costs one line', (_name, broken) => {
  const { functions, problems } = extract(
    `class A:\n def a(self):\n  ${broken}\n def b(self): pass\ndef c(): pass\n`,
  );
  expect(problems).toEqual([{ line: 3, reason: 'syntax error' }]);
  expect(functions.map(({ qualname }) => qualname)).toEqual(['A.a', 'A.b', 'c']);
});

test.each([
  ['an empty body', 'def a():\ndef b(): pass\n', 2],
  ['an indent for no reason', 'def a(): pass\n  x = 1\ndef b(): pass\n', 2],
  ['a dedent to no level', 'def a():\n    x = 1\n  y = 2\ndef b(): pass\n', 3],
  ['a broken signature', 'def a(x y):\n  pass\ndef b(): pass\n', 1],
])('%s is listed', (_name, source, line) => {
  const { functions, problems } = extract(source);
  expect(problems).toEqual([{ line, reason: 'syntax error' }]);
  expect(functions.map(({ qualname }) => qualname)).toEqual(['a', 'b']);
});
