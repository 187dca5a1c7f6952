// Compares the analysis's rows with what CPython, radon and networkx give. The tests use this too.

import { packagePath } from '../../../src/core/package.js';
import { runProgram } from './programs.js';

type Row = Record<string, unknown>;

/** Sums of floats differ in their last digits with the order of their terms. */
const RELATIVE_TOLERANCE = 1e-9;
const ABSOLUTE_TOLERANCE = 1e-11;

/** Runs one of this folder's Python scripts, with JSON in and JSON out. */
export async function askPython<T>(
  python: string,
  [script = '', ...args]: string[],
  input: unknown,
  cwd?: string,
): Promise<T> {
  const stdout = await runProgram(python, ['-B', packagePath('scripts/bench/graph', script), ...args], {
    input: JSON.stringify(input),
    cwd,
  });
  return JSON.parse(stdout);
}

function agrees(ours: unknown, theirs: unknown): boolean {
  if (typeof ours !== 'number' || typeof theirs !== 'number') return ours === theirs;
  return Math.abs(ours - theirs) <= ABSOLUTE_TOLERANCE + RELATIVE_TOLERANCE * Math.abs(theirs);
}

function differences(place: string, ours: readonly Row[], theirs: readonly Row[]): string[] {
  if (ours.length !== theirs.length) return [`${place}: ${ours.length} functions, not ${theirs.length}`];
  return theirs.flatMap((expected, index) =>
    Object.entries(expected)
      .filter(([column, value]) => !agrees(ours[index]?.[column], value))
      .map(
        ([column, value]) =>
          `${place} ${ours[index]?.qualname ?? index}: ${column} is ${ours[index]?.[column]}, not ${value}`,
      ),
  );
}

/** `functions` holds each file's rows in source order. Files that this Python cannot parse are listed apart. */
export async function metricDifferences(
  python: string,
  functions: ReadonlyMap<string, readonly Row[]>,
): Promise<{ differences: string[]; unparsed: string[] }> {
  const paths = [...functions.keys()];
  const expected = await askPython<(Row[] | null)[]>(python, ['reference_metrics.py'], paths);
  return {
    differences: paths.flatMap((path, index) =>
      expected[index] ? differences(path, functions.get(path) ?? [], expected[index]) : [],
    ),
    unparsed: paths.filter((_, index) => !expected[index]),
  };
}

export async function centralityDifferences(
  python: string,
  rows: readonly Row[],
  edges: readonly (readonly [number, number])[],
): Promise<string[]> {
  return differences(
    'graph',
    rows,
    await askPython(python, ['reference_centralities.py'], { nodes: rows.length, edges }),
  );
}
