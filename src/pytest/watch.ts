// What the plugin's guard is told before a run of submitted code, and what it tells us afterwards.
import { posix } from 'node:path';
import type { Habit } from '../core/records.js';
import { ancestors, findTestFiles } from '../repos/test-files.js';
import type { Tree } from '../repos/tree.js';
import type { EventOf } from './events.js';
import type { Suite } from './suite.js';

export type Evidence = EventOf<'evidence'>;

/** The code that is watched. */
export interface Watched {
  /** The first and last line of each part, by file. */
  lines: Record<string, [number, number][]>;
  /** The functions in those parts, each as `path:name`. */
  functions: string[];
  /** In these tests, the values that the code returns are looked at too. */
  tests: number[];
}

type Known = Pick<Suite, 'repo' | 'baseline' | 'habits'>;

/** The Python files of the tests, and the other files in their folders. Source with doctests is neither. */
export function testFilesOf({ repo, baseline }: Known, tree: Tree): { code: string[]; data: string[] } {
  const sources = new Set(repo.source_files);
  const files = tree.files().filter((path) => !sources.has(path));
  const python = files.filter((path) => path.endsWith('.py'));
  const named = findTestFiles({ paths: python, text: (path) => tree.text(path) });
  const collected = new Set(baseline.tests.map(({ id }) => id.split('::')[0]));
  const code = new Set(files.filter((path) => named.has(path) || collected.has(path)));
  const withSource = new Set(['.', ...repo.source_files.flatMap(ancestors)]);
  const folders = new Set([...code].map(posix.dirname).filter((folder) => !withSource.has(folder)));
  const data = files.filter((path) => !code.has(path) && ancestors(path).some((above) => folders.has(above)));
  return { code: [...code], data };
}

/** The part of the guard's request that is the same for every patch. */
export function watchFacts(suite: Known, tree: Tree): Record<string, unknown> {
  const { code, data } = testFilesOf(suite, tree);
  return { test_code: code, test_data: data, original: suite.habits ?? [] };
}

/** For a run that learns what the original does. The suite must have no habits yet. */
export function allOfTheSource({ repo, baseline }: Known): Watched {
  return {
    lines: Object.fromEntries(repo.source_files.map((path) => [path, [[1, 2 ** 30]]])),
    functions: [],
    tests: [...baseline.tests.keys()],
  };
}

/** What such a run saw. None of it is ever held against a patch. */
export function habitsIn(evidence: Evidence[]): Habit[] {
  const habits = new Map<string, Habit>();
  for (const { kind, subject, test, functions } of evidence) {
    const key = `${kind} ${subject}`;
    const known = habits.get(key);
    habits.set(key, {
      kind,
      subject,
      functions: [...new Set([...(known?.functions ?? []), ...functions])],
      tests: [...new Set([...(known?.tests ?? []), test])],
    });
  }
  return [...habits.values()];
}
