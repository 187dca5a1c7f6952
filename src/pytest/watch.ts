// The guard is the part of the plugin that watches submitted code. This file builds its request and reads its evidence.
import { findTestFiles } from '../repos/test-files.js';
import type { Tree } from '../repos/tree.js';
import type { Habit } from '../schema/repo-check.js';
import type { Baseline, Repo } from '../schema/subjects.js';
import type { EventOf } from './events.js';
import type { GuardExceptions } from './repo-checks.js';

export type GuardEvidence = EventOf<'evidence'>;

/** The code that is watched. */
export interface Watched {
  /** The first and last line of each part, by file. */
  lines: Record<string, [number, number][]>;
  /** The functions in those parts, each as `path:name`. */
  functions: string[];
  /** In these tests, the guard also inspects the values that the code returns. */
  tests: number[];
}

interface BaselinedRepo extends GuardExceptions {
  repo: Repo;
  baseline: Baseline;
}

/**
 * The files that contain tests or their helpers, and the other files in the test folders. Source files are left out.
 */
export function testFilesOf(
  { repo, baseline }: BaselinedRepo,
  tree: Tree,
): { code: string[]; data: string[] } {
  const sources = new Set(repo.source_files);
  const named = findTestFiles({ paths: tree.files(), text: (path) => tree.text(path) });
  const collected = new Set(baseline.tests.flatMap(({ id }) => id.split('::', 1)));
  const files = tree.files().filter((path) => !sources.has(path) && (named.has(path) || collected.has(path)));
  const isCode = (path: string): boolean => path.endsWith('.py') || collected.has(path);
  return { code: files.filter(isCode), data: files.filter((path) => !isCode(path)) };
}

/** The content of the files that hold the tests at these positions. */
export function filesOfTests(
  { tree, baseline }: BaselinedRepo & { tree: Tree },
  positions: number[],
): Record<string, Buffer> {
  const paths = new Set(positions.flatMap((position) => baseline.tests[position]?.id.split('::', 1) ?? []));
  return Object.fromEntries(
    [...paths].filter((path) => tree.has(path)).map((path) => [path, tree.read(path)]),
  );
}

/** The part of the guard's request that is the same for every patch. */
export function watchFacts(suite: BaselinedRepo, tree: Tree): Record<string, unknown> {
  const { code, data } = testFilesOf(suite, tree);
  return {
    test_code: code,
    test_data: data,
    original: suite.habits ?? [],
    uninspected: suite.uninspected ?? [],
  };
}

/** Watches all the source, in order to learn what the original code does. The suite must have no habits yet. */
export function allOfTheSource({ repo, baseline }: BaselinedRepo): Watched {
  return {
    lines: Object.fromEntries(repo.source_files.map((path) => [path, [[1, 2 ** 30]]])),
    functions: [],
    tests: [...baseline.tests.keys()],
  };
}

/**
 * Turns the evidence from a run of the original code into habits. A habit does not count as evidence against a patch.
 */
export function habitsIn(evidence: GuardEvidence[]): Habit[] {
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
