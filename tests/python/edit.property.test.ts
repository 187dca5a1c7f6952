// Edits of generated files, checked against what the generator knows and against the real Python.
import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { removeBody, replaceFunction } from '../../src/python/edit.js';
import { readFunction } from '../../src/python/functions.js';

/** `>` is one more level of indentation, and `|` starts a line that is not indented at all. */
const STATEMENTS = [
  'secret = 1  # secret',
  '# secret\nsecret()',
  'secret = """a\n|secret\n|   b"""',
  'secret(1,\n|2)',
  'secret = 1 + \\\n|  2',
  '@secret\ndef inner():\n>pass',
  '*secret, b = 1, 2',
  'if secret:\n>pass\n|\n|# secret\nelse:\n>secret()\n># secret',
];

const layouts = fc.record({
  unit: fc.constantFrom('\t', '  ', '    '),
  lineBreak: fc.constantFrom('\n', '\r\n', '\r'),
  preamble: fc.constantFrom('', '\ufeff', 's = "🎉"\n\f\n', '# coding: latin-1\ns = "é"\n'),
  inClass: fc.boolean(),
  header: fc.constantFrom('def f(a):', '@one\n@two(1)\nasync def f(\n>a,\n) -> int:  # note'),
  docstring: fc.constantFrom('', '\n>"""Doc\n|  more."""'),
  body: fc.array(fc.constantFrom(...STATEMENTS), { minLength: 1, maxLength: 4 }),
  ending: fc.constantFrom('', '\n', '\n\n# after\ndef g(): pass\n'),
});

const cases = fc
  .sample(layouts, { seed: 1, numRuns: 200 })
  .map(({ unit, lineBreak, preamble, inClass, header, docstring, body, ending }) => {
    const indented = (text: string, levels: number): string =>
      text.replace(/^(\||>*)/gm, (marks) => (marks === '|' ? '' : unit.repeat(levels + marks.length)));
    const fileWith = (statements: string): Buffer => {
      const level = Number(inClass);
      const text = `${preamble}${inClass ? 'class A:\n' : ''}${indented(header + docstring, level)}\n${indented(statements, level + 1)}${ending}`;
      return Buffer.from(text.replaceAll('\n', lineBreak), preamble.includes('latin') ? 'latin1' : 'utf8');
    };
    return {
      source: fileWith(body.join('\n')),
      emptied: fileWith('pass'),
      ref: { qualname: inClass ? 'A.f' : 'f', ordinal: 0 },
    };
  });

function treesOf(sources: Buffer[]): string[] {
  const script = 'import ast, sys\nfor line in sys.stdin: print(ast.dump(ast.parse(bytes.fromhex(line))))';
  const input = sources.map((source) => source.toString('hex')).join('\n');
  return execFileSync('python3', ['-c', script], { input, encoding: 'utf8' }).trim().split('\n');
}

test('removing a body leaves exactly the file that has pass in its place', async () => {
  for (const { source, emptied, ref } of cases) {
    expect((await removeBody(source, ref)).toString('latin1')).toBe(emptied.toString('latin1'));
  }
});

test('putting back what was read restores the meaning', async () => {
  const restored: Buffer[] = [];
  for (const { source, emptied, ref } of cases)
    restored.push(await replaceFunction(emptied, ref, await readFunction(source, ref)));
  expect(treesOf(restored)).toEqual(treesOf(cases.map(({ source }) => source)));
});
