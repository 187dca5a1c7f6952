// The metrics that no outside tool defines. The others are in ./conformance.test.ts.
import { expect, test } from 'vitest';
import { extract } from './project.js';

const metricsOf = (source: string) => extract(source).functions[0]?.metrics;

test.each([
  ['return 1', 0, 0],
  ['if a: pass\n elif b: pass\n else: pass', 3, 1],
  ['for x in a:\n  while b:\n   if c: pass', 6, 3],
  ['return a and b and c or d', 2, 0],
  ['with a:\n  try: pass\n  except A:\n   if b: pass\n  finally: pass', 3, 3],
  ['match a:\n  case 1: b if c else d\n  case 2: pass', 3, 1],
  ['return [x for x in a if x for y in x]', 3, 0],
  ['def g():\n  if a: pass', 2, 0],
  ['f(); f()', 1, 0],
])('cognitive complexity and nesting of %j', (body, cognitive, max_nesting) => {
  expect(metricsOf(`def f():\n ${body}\n`)).toMatchObject({ cognitive, max_nesting });
});

test('the full Halstead count takes every token of the body but the docstring', () => {
  // Operators: = ( , return. Operands: x g a a x.
  const metrics = metricsOf('def f(a):\n "doc"\n x = g(a, a)\n return x\n');
  expect(metrics?.halstead_full_volume).toBeCloseTo(9 * Math.log2(7), 12);
  expect(metrics?.halstead_full_difficulty).toBeCloseTo((4 / 2) * (5 / 3), 12);
  expect(metrics?.halstead_volume).toBe(0);
});

test.each([
  [0, 0, '"doc"', '("d"\n "oc")  # comment'],
  [1, 7, 'return g(a, b)', '"doc"\n return (\n g(\n a,  # first\n b,\n )\n )'],
  [2, 6, 'a = 1; b = 2;', 'a = 1\n\n b = \\\n 2'],
  [2, 4, 'a = "xy"\n "z"', 'a = ("x"\n f"y")\n "z"'],
  [2, 8, 'for a, in b,: g()', 'for (a,) in (b,):\n  g()'],
  [2, 10, 'g\n a, b = c[()]', 'g\n (a, b) = c[(),]'],
  [1, 6, 'a[b, :]', 'a[b, :,]'],
  [2, 4, 'class A: pass', 'class A():\n  "doc"\n  pass'],
  [2, 7, 'match a:\n  case b: match', 'match (a):\n  case (b):\n   match'],
  [4, 8, 'if a: b\n elif c: d', 'if (a):\n  b\n elif (c):\n  d'],
])('%i statements and %i tokens in %j, in any layout', (body_statements, body_tokens, ...bodies) => {
  for (const body of bodies)
    expect(metricsOf(`def f(a=(1, 2)):\n ${body}\n`)).toMatchObject({ body_statements, body_tokens });
});

test.each([
  ['def f(): "doc"', true],
  ['@t.overload\ndef f(): ...', true],
  ['def f():\n "doc"\n pass', true],
  ['def f():\n text = f"no {f}"\n raise NotImplementedError(text)\n yield', true],
  ['@abc.abstractmethod\ndef f(): return []', true],
  ['from abc import abstractmethod as a\n@a\ndef f(): raise TypeError', true],
  ['class A(t.Protocol[T]):\n def f(self): return None', true],
  ['class A(B):\n def f(self): return None', false],
  ['@abc.abstractmethod\ndef f(self): return self.g()', false],
  ['@overload\ndef f(a): return [a]', false],
  ['def f(): raise TypeError', false],
  ['def f(a):\n if a: raise NotImplementedError', false],
  ['def f():\n g()\n raise NotImplementedError', false],
  ['def f(): a = "text"', false],
])('is_stub of %j is %s', (source, is_stub) => {
  expect(metricsOf(`${source}\n`)).toMatchObject({ is_stub });
});
