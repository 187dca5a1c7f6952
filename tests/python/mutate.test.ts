import { expect, test } from 'vitest';
import { listMutants } from '../../src/python/mutate/mutants.js';
import { MUTATORS } from '../../src/python/mutate/mutators.js';

const HEADER = 'def f(a, b):\n';

/** The bodies that one mutator makes of a body. */
async function mutated(mutator: string, body: string): Promise<string[]> {
  const source = Buffer.from(`${HEADER}${body.replace(/^(?=.)/gm, '    ')}\n`);
  return (await listMutants(source, { qualname: 'f', ordinal: 0 }))
    .filter((mutant) => mutant.mutator === mutator)
    .map((mutant) => mutant.content().toString().slice(HEADER.length, -1).replace(/^ {4}/gm, ''));
}

const CASES: [mutator: string, body: string, ...mutants: string[]][] = [
  ['arithmetic', 'a += (b) // 2', 'a -= (b) // 2', 'a += (b) / 2', 'a += (b) % 2', 'a += (b) * 2'],
  ['arithmetic', 'return "%s" % a'],
  ['boolean_operator', 'return a and b', 'return a or b'],
  ['boundary', 'return 0 <= a<b', 'return 0 < a<b', 'return 0 <= a<=b'],
  ['boundary', 'return f"{a > b}"', 'return f"{a >= b}"'],
  ['broken_chain', 'return a.strip().lower()', 'return a.strip()', 'return a.lower()'],
  ['broken_chain', 'a = a.strip()'],
  ['comparison', 'return a not  in b', 'return a in b'],
  ['comparison', 'return a == 2', 'return a != 2', 'return a >= 2', 'return a <= 2'],
  ['constant', 'return 0x0F, True', 'return 0x10, True', 'return 0x0E, True', 'return 0x0F, False'],
  ['constant', 'return a * 2', 'return a * 3'],
  ['constant', 'while True:\n  raise E(1)'],
  ['constant', 'c: L[1] = log.info(2)'],
  ['dropped_argument', 'return sorted(a, key=b)', 'return sorted(a)'],
  ['dropped_argument', 'return a.get(b, 0)', 'return a.get(b)'],
  ['dropped_case', 'return a in (1, 2)', 'return a == 1', 'return a == 2'],
  ['dropped_case', 'return isinstance(a, (A, B))', 'return isinstance(a, A)', 'return isinstance(a, B)'],
  ['dropped_condition', 'return not (a or b)', 'return not b', 'return not a'],
  ['dropped_condition', 'if (a and\n    b): g()', 'if b: g()', 'if a: g()'],
  ['dropped_condition', 'return [c for c in a if c]', 'return [c for c in a]'],
  ['dropped_guard', '# Nothing to do.\nif not a:\n  return\n  # Really.\n\nreturn b', 'return b'],
  ['dropped_guard', '"""Doc."""\nif a:\n  return b'],
  ['dropped_loop', 'while a:\n  a.pop()\nreturn b', 'if a:\n  a.pop()\nreturn b', 'return b'],
  ['dropped_loop', 'for c in a:\n  g()\nreturn c'],
  ['dropped_statement', 'c = 1\n\nc += a  # more\n\nreturn c', 'c = 1\n\nreturn c'],
  ['dropped_statement', 'a.x(); b.y()'],
  ['dropped_wrapper', 'return abs(a - b) * 2', 'return (a - b) * 2'],
  ['dropped_wrapper', 'return sorted(a, key=b)', 'return a'],
  ['inverted_branch', 'return a if not(b) else 0', 'return 0 if not(b) else a', 'return a if b else 0'],
  ['loop_exit', 'for c in a:\n  break', 'for c in a:\n  continue'],
  ['lost_update', 'a += b', 'a = b'],
  ['none_check', 'if a is None: g()', 'if not a: g()'],
  ['none_check', 'if a: g()', 'if a is not None: g()'],
  ['off_by_one', 'return (a + 1) * 2', 'return a * 2'],
  ['off_by_one', 'return range(a)', 'return range(a + 1)', 'return range(a - 1)'],
  ['similar_call', 'return a.fullmatch(b)', 'return a.match(b)', 'return a.search(b)'],
  ['swapped_arguments', 'g((a), b, c=1)', 'g(b, (a), c=1)'],
  ['swapped_operands', 'return {**a, **b}', 'return {**b, **a}'],
  ['swapped_operands', 'return (a + 1) / b', 'return b / (a + 1)'],
  ['swapped_statements', 'a += 1\nb.append(a)', 'b.append(a)\na += 1'],
  ['swapped_statements', 'c = 1\nb.append(c)'],
  ['wrong_attribute', 'g(a.x)\ng(a.y)', 'g(a.y)\ng(a.y)', 'g(a.x)\ng(a.x)'],
  ['wrong_variable', 'if g():\n  c = 1\nreturn a', 'if g():\n  c = 1\nreturn b'],
  ['wrong_variable', 'def inner():\n  return a'],
];

test.each(CASES)('%s on %j', async (mutator, body, ...mutants) => {
  expect(await mutated(mutator, body)).toEqual(mutants);
});

test('every mutator has a case', () => {
  const shown = CASES.filter((row) => row.length > 2).map(([name]) => name);
  expect([...new Set(shown)].sort()).toEqual(MUTATORS.map(({ name }) => name).sort());
});

test('a mutant names the line that changes, and its key survives an edit above the function', async () => {
  const source = 'def f(a):\r\n\ta.x()\r\n\ta.y()';
  const ref = { qualname: 'f', ordinal: 0 };
  const mutants = await listMutants(Buffer.from(source), ref);
  const dropped = mutants.filter(({ mutator }) => mutator === 'dropped_statement');
  expect(dropped.map((mutant) => [mutant.line, mutant.content().toString()])).toEqual([
    [2, 'def f(a):\r\n\ta.y()'],
    [3, 'def f(a):\r\n\ta.x()'],
  ]);
  const moved = await listMutants(Buffer.from(`x = "🎉"\r\n${source}`), ref);
  expect(moved.map(({ key }) => key)).toEqual(mutants.map(({ key }) => key));
});
