// Edits of generated files, checked against what the generator knows and against the real Python.
import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { removeBody, replaceFunction } from '../../src/python/edit.js';
import { readFunction } from '../../src/python/functions.js';
import { listMutants } from '../../src/python/mutate/mutants.js';

/** `>` is one more level of indentation, and `|` starts a line that is not indented at all. */
const STATEMENTS = [
  'secret = 1  # secret',
  '# secret\nsecret()',
  'secret = """a\n|secret\n|   b"""',
  'secret(1,\n|2)',
  'secret = 1 + \\\n|  2',
  '@secret\ndef inner():\n>pass',
  '*secret, b = 1, 2',
  'if not(a)or(b<1):\n>return-a',
  'while a is None and b:\n>a = sorted(b, key=a).strip()\n>b += a[1:len(b)]',
  'for secret in(a, b):\n>if(secret)in(1, 2):break\n>a.x(f"{a.y > a.z}")',
  'if secret:\n>pass\n|\n|# secret\nelse:\n>secret()\n># secret',
];

/** What stands before the function, how deep the function then lies, and its name. */
const SETTINGS: [before: string, depth: number, qualname: string, ordinal: number][] = [
  ['', 0, 'f', 0],
  ['class A:', 1, 'A.f', 0],
  ['class A:\n>class B:', 2, 'A.B.f', 0],
  ['def outer():', 1, 'outer.f', 0],
  ['if s:', 1, 'f', 0],
  ['try:\n>def f(a): ...\nexcept E:', 1, 'f', 1],
  ['@overload\ndef f(a: int): ...\n@overload\ndef f(a: str): ...', 0, 'f', 2],
  ['class A:\n>@property\n>def f(self): return 1\n>@f.setter', 1, 'A.f', 1],
];

const layouts = fc.record({
  unit: fc.constantFrom('\t', '  ', '    '),
  lineBreak: fc.constantFrom('\n', '\r\n', '\r'),
  preamble: fc.constantFrom('', '\ufeff', 's = "🎉"\n\f\n', '# coding: latin-1\ns = "é"\n'),
  setting: fc.constantFrom(...SETTINGS),
  header: fc.constantFrom('def f(a, b):', '@one\n@two(1)\nasync def f(\n>a, b,\n) -> int:  # note'),
  docstring: fc.constantFrom('', '\n>"""Doc\n|  more."""'),
  body: fc.array(fc.constantFrom(...STATEMENTS), { minLength: 1, maxLength: 4 }),
  isOneLine: fc.constantFrom(false, false, false, true),
  ending: fc.constantFrom('', '\n', '\n\n# after\ndef g(): pass\n'),
});

const cases = fc.sample(layouts, { seed: 1, numRuns: 300 }).map((layout) => {
  const { unit, lineBreak, preamble, header, docstring, body, isOneLine, ending } = layout;
  const [before, depth, qualname, ordinal] = layout.setting;
  const indented = (text: string, levels: number): string =>
    text.replace(/^(\||>*)/gm, (marks) => (marks === '|' ? '' : unit.repeat(levels + marks.length)));
  const bytesOf = (text: string): Buffer =>
    Buffer.from(text.replaceAll('\n', lineBreak), preamble.includes('latin') ? 'latin1' : 'utf8');
  const head = `${preamble}${before && `${indented(before, 0)}\n`}${indented(isOneLine ? 'def f(a, b):' : header + docstring, depth)}`;
  const fileWith = (statements: string): Buffer =>
    bytesOf(`${head}${isOneLine ? ` ${statements}` : `\n${indented(statements, depth + 1)}`}${ending}`);
  return {
    source: fileWith(isOneLine ? 'a.x(); return a < b - 1' : body.join('\n')),
    emptied: fileWith('pass'),
    head: bytesOf(head),
    tail: bytesOf(ending),
    ref: { qualname, ordinal },
    // Reading a function dedents it, which cannot tell how far left of its def a line began.
    isTidy: isOneLine || !/\|[^s]|\|secret\(/.test(body.join('\n').replaceAll('|   b', '')),
  };
});

/** Python compiles each, and gives its syntax tree. */
function treesOf(sources: Buffer[]): string[] {
  const script = `import ast, sys
for line in sys.stdin:
    tree = ast.parse(bytes.fromhex(line))
    compile(tree, "source", "exec")
    print(hash(ast.dump(tree)))`;
  const input = sources.map((source) => source.toString('hex')).join('\n');
  const env = { ...process.env, PYTHONHASHSEED: '0' };
  return execFileSync('python3', ['-W', 'ignore', '-c', script], { input, env, encoding: 'utf8' })
    .trim()
    .split('\n');
}

test('removing a body leaves exactly the file that has pass in its place', async () => {
  for (const { source, emptied, ref } of cases) {
    expect((await removeBody(source, ref)).toString('latin1')).toBe(emptied.toString('latin1'));
  }
  expect(treesOf(cases.map(({ emptied }) => emptied))).toHaveLength(cases.length);
});

test('putting back what was read restores the meaning, and the bytes unless a line lay left of its def', async () => {
  const restored: Buffer[] = [];
  for (const { source, emptied, ref, isTidy } of cases) {
    const again = await replaceFunction(emptied, ref, await readFunction(source, ref));
    if (isTidy) expect(again.toString('latin1')).toBe(source.toString('latin1'));
    restored.push(again);
  }
  expect(treesOf(restored)).toEqual(treesOf(cases.map(({ source }) => source)));
});

test('every mutant compiles, means something else, keeps all outside the body, and can be undone', async () => {
  const pairs: [Buffer, Buffer][] = [];
  for (const { source, head, tail, ref } of cases) {
    for (const mutant of await listMutants(source, ref)) {
      const content = mutant.content();
      const kept = [content.subarray(0, head.length), content.subarray(content.length - tail.length)];
      expect(Buffer.concat(kept).equals(Buffer.concat([head, tail]))).toBe(true);
      const [before, after, text] = [mutant.before, mutant.after, content.toString('latin1')];
      const undone = (at: number): string => text.slice(0, at) + before + text.slice(at + after.length);
      const places = Array.from({ length: text.length + 1 }, (_, at) => at).filter((at) =>
        text.startsWith(after, at),
      );
      expect(places.some((at) => undone(at) === source.toString('latin1'))).toBe(true);
      pairs.push([source, content]);
    }
  }
  expect(pairs.length).toBeGreaterThan(2000);
  const trees = treesOf(pairs.flat());
  expect(pairs.filter((_, at) => trees[2 * at] === trees[2 * at + 1])).toEqual([]);
});
