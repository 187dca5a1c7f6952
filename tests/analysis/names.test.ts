import { describe, expect, test } from 'vitest';
import { calleesOfMain, graphOf } from './project.js';

const FGH = 'def f(): pass\ndef g(): pass\ndef h(): pass\n';

describe('scopes', () => {
  test.each([
    ['a parameter hides a function', 'def main(f): f(); g()', ['g name']],
    ['a later assignment replaces an earlier one', 'def main():\n x = f\n x = g\n x()', ['g value']],
    ['branches join', 'def main(c):\n if c: x = f\n else: x = g\n x()', ['f value', 'g value']],
    [
      'a branch that returns does not join',
      'def main(c):\n x = f\n if c:\n  x = g\n  return\n x()',
      ['f value'],
    ],
    [
      'a loop carries a value round',
      'def main(c):\n x = f\n while c:\n  x()\n  x = g',
      ['f value', 'g value'],
    ],
    ['a comprehension keeps its variable', 'def main():\n [f for f in [g]]\n f()', ['f name']],
    ['a walrus', 'def main(c):\n if (x := f if c else g): x()', ['f value', 'g value']],
    ['nonlocal', 'def main():\n x = f\n def set():\n  nonlocal x\n  x = g\n x()', ['f value', 'g value']],
    ['global', 'def set():\n global x\n x = h\ndef main(): x()', ['h name']],
    ['a method does not see its class', 'class A:\n def f(self): pass\n def main(self): f()', ['f name']],
    ['the last definition wins', 'def f(): pass\ndef main(): f()', ['f#1 name']],
    ['a lambda belongs to the function around it', 'def main(): return lambda: f()', ['f name']],
    ['a default belongs to the outer function', 'def main():\n def inner(x=f()): g()', ['f name']],
    ['either of two', 'def main(): (f or g)()', ['f value', 'g value']],
    [
      'the result of a call',
      'def trace(x): return x\ndef main(): trace(f)(); trace(g)',
      ['f value', 'trace name'],
    ],
  ])('%s', (_name, source, expected) => {
    expect(calleesOfMain(FGH + source)).toEqual(expected);
  });

  test('a closure sees a function that is defined after it', () => {
    expect(graphOf('def a():\n def b(): c()\n def c(): c()\n b()').edges).toEqual([
      'a > a.b name',
      'a.b > a.c name',
    ]);
  });
});

describe('imports', () => {
  const PACKAGE = {
    'src/pkg/__init__.py': 'from .a import f as exported\nfrom .b import *\nfrom . import a',
    'src/pkg/a.py': 'def f(): pass',
    'src/pkg/b.py': "__all__ = ['g']\ndef f(): pass\ndef g(): pass",
  };
  const A = 'src/pkg/a.py:f name';
  const B = 'src/pkg/b.py:f name';

  test.each([
    ['import pkg.a', 'pkg.a.f()', [A]],
    ['import pkg.b as x', 'x.f()', [B]],
    ['from pkg import exported', 'exported()', [A]],
    ['from .. import a', 'a.f()', [A]],
    ['from ..b import f as x', 'x()', [B]],
    ['from pkg import *', 'g(); f()', ['src/pkg/b.py:g name']],
    ['try: from ..a import f\nexcept ImportError: from ..b import f', 'f()', [A, B]],
    ['from os.path import f', 'f()', []],
  ])('%s', (statement, calls, expected) => {
    const project = { ...PACKAGE, 'src/pkg/sub/c.py': `${statement}\ndef main(): ${calls}` };
    expect(calleesOfMain(project, ['src'])).toEqual(expected);
  });

  test('files under no import root', () => {
    const project = {
      ...PACKAGE,
      'tools/near.py': FGH,
      'tools/run.py': 'import near, pkg.a\ndef main(): near.g(); pkg.a.f()',
    };
    expect(calleesOfMain(project, [])).toEqual([A, 'tools/near.py:g name']);
  });

  test('a cycle of star imports ends', () => {
    const project = {
      'a.py': 'from b import *\ndef main(): f(); g()',
      'b.py': 'from a import *\ndef f(): pass',
    };
    expect(calleesOfMain(project)).toEqual(['b.py:f name']);
  });
});

test('each unresolved call has its reason, and a call that leaves the repository has none', () => {
  const { unresolved } = graphOf(`
    import os
    from .gone import lost
    class A: pass
    def main(x, a, b):
        x.method()
        (a or b)(x)
        A().missing()
        lost()
        nowhere()
        print(os.getcwd().upper(), [].copy())
  `);
  expect(unresolved).toEqual([
    '5 x.method: unknown receiver',
    '6 (a or b): unknown value',
    '7 A().missing: no such attribute',
    '8 lost: import not found',
    '9 nowhere: undefined name',
  ]);
});
