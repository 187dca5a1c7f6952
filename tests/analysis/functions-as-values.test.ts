import { expect, test } from 'vitest';
import { calleesOfMain, graphOf } from './project.js';

const FG = 'def f(x=0): pass\ndef g(x=0): pass\n';
const many = (count: number): string[] => Array.from({ length: count }, (_, index) => `f${index}`);
const defined = (names: string[]): string => names.map((name) => `def ${name}(): pass\n`).join('');

test.each([
  ['an argument', 'def main(callback): callback()\nmain(f)', ['f value']],
  ['a table', 'T = {1: f, 2: g}\ndef main(k): T[k]()', ['f value', 'g value']],
  ['a sort key', 'def main(xs): sorted(xs, key=f)', ['f callback']],
  ['map', 'def main(xs): map(g, xs)', ['g callback']],
  ['a library', 'import threading\ndef main(): threading.Thread(target=f)', ['f callback']],
  ['partial', 'from functools import partial\np = partial(f, 1)\ndef main(): p()', ['f name']],
  [
    'a generator made elsewhere',
    'def gen(): yield f\nit = gen()\ndef main(): next(it)()',
    ['f value', 'gen generator'],
  ],
  [
    'a registering decorator',
    'R = []\ndef keep(h):\n R.append(h)\n return h\n@keep\ndef a(): pass\ndef main():\n for h in R: h()',
    ['a value'],
  ],
  [
    'singledispatch',
    'from functools import singledispatch\n@singledispatch\ndef a(x): pass\n@a.register(int)\ndef b(x): pass\ndef main(): a(1)',
    ['a name', 'b value'],
  ],
])('through %s', (_name, source, expected) => {
  expect(calleesOfMain(FG + source)).toEqual(expected);
});

test('functions under one decorator keep their own callers', () => {
  const source = `
    import functools
    def logged(f):
        @functools.wraps(f)
        def wrapper(*args): return f(*args)
        return wrapper
    @logged
    def a(): pass
    @logged
    def b(): pass
    def main(): a()`;
  expect(graphOf(source).edges).toEqual([
    'logged.wrapper > a value',
    'logged.wrapper > b value',
    'main > logged.wrapper decorator',
    'main > a name',
  ]);
});

test.each(['"visit_" + kind', 'f"visit_{kind}"', '"visit_%s" % kind', '"visit_{}".format(kind)'])(
  'getattr with %s',
  (name) => {
    const source = `
    class Visitor:
        def main(self, kind):
            name = ${name}
            getattr(self, name, self.otherwise)()
        def otherwise(self): pass
        def leave_a(self): pass
    class Sub(Visitor):
        def visit_a(self): pass`;
    expect(calleesOfMain(source)).toEqual(['Sub.visit_a getattr', 'Visitor.otherwise value']);
  },
);

test('a long table keeps every edge', () => {
  const names = many(200);
  expect(calleesOfMain(`${defined(names)}T = [${names}]\ndef main(k): T[k]()`)).toHaveLength(200);
});

test('so does a long table of rows', () => {
  const names = many(50);
  const rows = names.map((name) => `(g, {"run": ${name}})`);
  const callees = calleesOfMain(
    `${FG}${defined(names)}T = [${rows}]\ndef main():\n for _, row in T: row["run"]()`,
  );
  expect(callees).toEqual(names.map((name) => `${name} value`).sort());
});

test('a function that is handed everything does not become a hub, and says so', () => {
  const names = many(40);
  const { edges, unresolved } = graphOf(
    `def main(f): f()\n${defined(names)}${names.map((name) => `main(${name})`).join('\n')}`,
  );
  expect(edges).toEqual([]);
  expect(unresolved).toEqual(['1 f: too many targets']);
});
