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
