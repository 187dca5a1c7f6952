// Chooses the tests that an agent will not see, and writes the test files without them.
import { groupBy } from '../core/collections.js';
import { InputError } from '../core/errors.js';
import { compareText } from '../core/hash.js';
import { seededOrder } from '../core/random.js';
import { gradedTests, type Suite } from '../pytest/suite.js';
import { deleteFunctions } from '../python/delete-functions.js';
import type { Problem } from '../schema/subjects.js';
import { putBlob } from '../store/blobs.js';
import { keyOf, type TestFunction, TestFunctions, withoutCase } from './test-functions.js';

export interface HiddenTests {
  /** The files that are hidden completely. */
  files: string[];
  functions: TestFunction[];
  /** The graded tests that are known to be in these files and functions. */
  tests: number[];
}

/**
 * The tests that a set lists in `hidden_tests`. Each pattern is a file, a folder, or the id of a test function or
 * class.
 */
export async function declaredHidden(suite: Suite, patterns: string[]): Promise<HiddenTests> {
  const index = new TestFunctions(suite);
  const graded = gradedTests(suite.baseline);
  const hidden: HiddenTests = { files: [], functions: [], tests: [] };
  for (const pattern of patterns) {
    const refuse = (cause: string): InputError =>
      new InputError(
        `hidden_tests has "${pattern}", which ${cause}. Name a test file, a folder of tests, or a test as FILE::NAME.`,
      );
    if (pattern.includes('::')) {
      const tests = graded.filter((at) =>
        `${withoutCase(suite.baseline.tests[at]?.id ?? '')}::`.startsWith(`${pattern}::`),
      );
      if (tests.length === 0) throw refuse('does not match any passing test function or class');
      for (const test of tests) {
        const defined = await index.at(test);
        if (!defined)
          throw refuse('matches a test whose def cannot be found, such as a doctest or a generated test');
        hidden.functions.push(defined);
        hidden.tests.push(test);
      }
      continue;
    }
    const files = suite.tree.files().filter((path) => `${path}/`.startsWith(`${pattern}/`));
    if (files.length === 0) throw refuse('is not in the repository');
    if (files.some((path) => suite.repo.source_files.includes(path))) throw refuse('holds source code');
    hidden.files.push(...files);
    hidden.tests.push(...graded.filter((test) => files.includes(index.fileOf(test) ?? '')));
  }
  return hidden;
}

/**
 * Chooses a seeded share of the failing test functions to hold out. It chooses at least one and never all, so it needs
 * at least two. `spared` lists tests that still ran after an earlier try to hide them.
 */
export async function heldOutShare(
  suite: Suite,
  failing: number[],
  { share, seed, salt }: { share: number; seed: number; salt: string },
  spared: ReadonlySet<number>,
): Promise<HiddenTests | 'one_test_function' | 'cannot_hide'> {
  const index = new TestFunctions(suite);
  const located = await Promise.all(failing.map(async (test) => ({ test, defined: await index.at(test) })));
  const groups = [
    ...groupBy(located, ({ test, defined }) =>
      defined ? keyOf(defined) : withoutCase(suite.baseline.tests[test]?.id ?? ''),
    ),
  ];
  if (groups.length < 2) return 'one_test_function';
  const count = Math.min(groups.length - 1, Math.max(1, Math.round(share * groups.length)));
  const removable = groups.filter(([, cases]) =>
    cases.every(({ test, defined }) => defined && !spared.has(test)),
  );
  if (removable.length < count) return 'cannot_hide';
  const chosen = seededOrder(removable, seed, ([key]) => `${salt} ${key}`)
    .slice(0, count)
    .flatMap(([, cases]) => cases);
  return {
    files: [],
    functions: chosen.flatMap(({ defined }) => defined ?? []),
    tests: chosen.map(({ test }) => test),
  };
}

export async function shownFiles(suite: Suite, hidden: HiddenTests[]): Promise<Problem['shown_tests']> {
  const shown = new Map<string, string | null>(
    hidden.flatMap(({ files }) => files.map((path) => [path, null])),
  );
  for (const [path, functions] of groupBy(
    hidden.flatMap((some) => some.functions),
    (defined) => defined.path,
  )) {
    if (shown.has(path)) continue;
    const content = await deleteFunctions(
      suite.tree.read(path),
      new Set(functions.map(({ qualname }) => qualname)),
    );
    shown.set(path, putBlob(suite.workspace, content));
  }
  return [...shown].sort(([a], [b]) => compareText(a, b)).map(([path, content]) => ({ path, content }));
}
