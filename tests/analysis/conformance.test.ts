// Against the real CPython, radon and networkx.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { runProgram } from '../../scripts/bench/graph/programs.js';
import { centralityDifferences, metricDifferences } from '../../scripts/bench/graph/references.js';
import { extractFile } from '../../src/analysis/extract/extract.js';
import { packagePath } from '../../src/core/package.js';
import { measureGraph } from '../../src/difficulty/features/families.js';
import { loadGrammar } from '../../src/python/grammar.js';

const python = process.env.BREAKPOINT_TOOLS_PYTHON;
const REASON = 'BREAKPOINT_TOOLS_PYTHON does not name a Python with radon and networkx';
if (!python && process.env.CI) throw new Error(REASON);

function referenceTest(name: string, body: (python: string) => Promise<void>): void {
  test(name, (context) => (python ? body(python) : context.skip(REASON)));
}

referenceTest(
  "functions and metrics equal ast's and radon's, on our sample and on asyncio",
  async (python) => {
    const asyncio = (await runProgram(python, ['-c', 'import asyncio; print(asyncio.__path__[0])'])).trim();
    const library = readdirSync(asyncio).filter((name) => name.endsWith('.py'));
    const paths = [
      packagePath('tests/analysis/sample.py.txt'),
      ...library.map((name) => join(asyncio, name)),
    ];
    const grammar = await loadGrammar();
    const rowsOf = (path: string) =>
      extractFile(readFileSync(path), grammar).functions.map(({ qualname, startLine, endLine, metrics }) => ({
        qualname,
        start_line: startLine,
        end_line: endLine,
        ...metrics,
      }));
    expect(library.length).toBeGreaterThan(20);
    expect(await metricDifferences(python, new Map(paths.map((path) => [path, rowsOf(path)])))).toEqual({
      differences: [],
      unparsed: [],
    });
  },
);

referenceTest("centralities equal networkx's", async (python) => {
  const node = fc.noBias(fc.nat(299));
  const random = fc.sample(fc.tuple(node, node), { seed: 1, numRuns: 500 });
  // Longer than the distances that are counted exactly.
  const chain = Array.from({ length: 90 }, (_, index) => [299 + index, 300 + index] as const);
  for (const [size, edges] of [
    [400, [...random, ...chain]],
    [2, [[0, 1]]],
    [1, []],
  ] as const) {
    expect(
      await centralityDifferences(python, await measureGraph({ size, edges, threads: 1 }), edges),
    ).toEqual([]);
  }
});
