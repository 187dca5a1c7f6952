import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { type AnalysisInput, analyzeSources } from '../../src/analysis/analyze.js';
import { MAX_FILE_BYTES, MAX_TREE_DEPTH } from '../../src/analysis/extract/extract.js';
import { sourceRows } from '../../src/analysis/function-source.js';
import { hashBytes } from '../../src/core/hash.js';
import { functionId } from '../../src/schema/ids.js';
import { type Files, newFolder, newPath } from '../support/folders.js';

function inputOf(files: Files): AnalysisInput {
  const folder = newFolder(files);
  const sources = Object.keys(files).map((path) => {
    const location = join(folder, path);
    return { path, location, hash: hashBytes(readFileSync(location)) };
  });
  return { repo: 'demo', files: sources, importRoots: [''] };
}

const analyzed = (input: AnalysisInput, cacheDir = newPath('cache'), jobs = 2) =>
  analyzeSources(input, { cacheDir, jobs });

const RING: Files = Object.fromEntries(
  Array.from({ length: 90 }, (_, index) => [
    `m${index}.py`,
    `import m${(index + 1) % 90} as n\ndef f(): n.f()\n`,
  ]),
);

test('the rows depend on neither the threads nor the order of the files', async () => {
  const input = inputOf(RING);
  const rows = await analyzed(input);
  expect(rows.calls).toHaveLength(90);
  expect(rows.calls[0]).toEqual({
    caller_id: functionId('demo', 'm0.py', 'f', 0),
    callee_id: functionId('demo', 'm1.py', 'f', 0),
    resolution: 'name',
  });
  expect(await analyzed({ ...input, files: input.files.toReversed() }, undefined, 1)).toEqual(rows);
});

test('a file whose content is cached is not read again, and a damaged cache is only a miss', async () => {
  const input = inputOf({ 'a.py': 'def f(): g()\ndef g(): pass\n' });
  const cache = newPath('cache');
  const rows = await analyzed(input, cache);
  const stored = join(cache, readdirSync(cache)[0] ?? '');
  writeFileSync(stored, `${readFileSync(stored, 'utf8').slice(0, 100)}\n`);
  expect(await analyzed(input, cache)).toEqual(rows);
  for (const { location } of input.files) rmSync(location);
  expect(await analyzed(input, cache)).toEqual(rows);
});

test('the text of a function is the same however its file is saved', async () => {
  const inner = '  def g(): return "é"  # last';
  const outer = ` async def f(self):\n  '''One\\tB\n\n    Two\\x21\n  Three\n  '''\n${inner}`;
  const text = `class A:\n @a.b\n @c(1,  # why\n    2)\n${outer}\n  # after\n`;
  const files = {
    'bom.py': Buffer.from(`\ufeff# 😀\n${text}`.replaceAll('\n', '\r\n')),
    'cr.py': Buffer.from(text.replaceAll('\n', '\r')),
    'latin.py': Buffer.from(`# coding: latin-1\n${text}`, 'latin1'),
  };
  const rows = sourceRows(await analyzed(inputOf(files)), (path) => files[path as keyof typeof files]);
  expect(rows).toEqual(
    Object.keys(files).flatMap((path) => [
      {
        function_id: functionId('demo', path, 'A.f', 0),
        source: outer,
        docstring: 'One     B\n\n  Two!\nThree',
        decorators: '@a.b\n@c(1, 2)',
      },
      { function_id: functionId('demo', path, 'A.f.g', 0), source: inner, docstring: null, decorators: null },
    ]),
  );
});

test('a file that cannot be read is listed with its reason, and the rest go on', async () => {
  const input = inputOf({
    'binary.py': Buffer.from([0, 1, 2]),
    'deep.py': `x = ${'['.repeat(MAX_TREE_DEPTH)}${']'.repeat(MAX_TREE_DEPTH)}\n`,
    'empty.py': '',
    'gone.py': 'x = 1\n',
    'good.py': 'def f(): pass\n',
    'huge.py': Buffer.alloc(MAX_FILE_BYTES + 1, '#'),
    'latin.py': Buffer.from('def g(): "\xe9"\n', 'latin1'),
  });
  rmSync(input.files[3]?.location ?? '');
  const rows = await analyzed(input);
  expect(rows.file_problems.map(({ path, reason }) => `${path} ${reason}`)).toEqual([
    expect.stringMatching(/^binary.py .*null bytes/),
    expect.stringMatching(/^deep.py .*deeper than the limit/),
    expect.stringMatching(/^gone.py .*ENOENT/),
    expect.stringMatching(/^huge.py .*limit of 8 MB/),
    expect.stringMatching(/^latin.py .*not valid utf-8/),
  ]);
  expect(rows.functions.map(({ qualname }) => qualname)).toEqual(['f', 'g']);
  expect(rows.files).toHaveLength(7);
});

test('a thousand levels of any nesting, and five megabytes, are within the limits', async () => {
  const levels = Array.from({ length: 1000 }, (_, level) => `${' '.repeat(level + 1)}if x:\n`).join('');
  const bodies = [
    ` ${'g('.repeat(1000)}${')'.repeat(1000)}`,
    ` g()${' + 1'.repeat(3000)}`,
    ` ${'lambda: '.repeat(1000)}g()`,
    `${levels}${' '.repeat(1001)}g()`,
    ` if x: pass\n${' elif isinstance(x, int): pass\n'.repeat(2000)} else: g()`,
    ` x = [${'"abcdefghijklmnopqrstuvwxyz0123456789abcdefghijklm",\n'.repeat(100_000)} g()]`,
  ];
  const files = bodies.map((body, index) => [`m${index}.py`, `def g(x=0): pass\ndef f(x):\n${body}\n`]);
  const rows = await analyzed(inputOf(Object.fromEntries(files)));
  expect(rows.file_problems).toEqual([]);
  expect(rows.calls).toHaveLength(bodies.length);
});

test('it reports progress, and stops when told to', async () => {
  const controller = new AbortController();
  const onProgress = (done: number, total: number): void => {
    expect(total).toBe(90);
    if (done > 0) controller.abort();
  };
  const running = analyzeSources(inputOf(RING), {
    cacheDir: newPath('cache'),
    jobs: 1,
    signal: controller.signal,
    onProgress,
  });
  await expect(running).rejects.toThrow(/abort/);
});
