// Chooses the tests that an agent will not see.
import { groupBy } from '../core/collections.js';
import { InputError } from '../core/errors.js';
import { seededOrder } from '../core/random.js';
import { withoutCase } from '../grading/shown.js';
import { gradedTests, type Suite } from '../pytest/suite.js';
import { keyOf, type TestFunction, type TestFunctions } from './test-functions.js';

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
export async function declaredHidden(
  suite: Suite,
  index: TestFunctions,
  patterns: string[],
): Promise<HiddenTests> {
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
        const [defined] = await index.definitionsOf(test);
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

export const joined = (all: HiddenTests[]): HiddenTests => ({
  files: [...new Set(all.flatMap(({ files }) => files))],
  functions: [...new Set(all.flatMap(({ functions }) => functions))],
  tests: [...new Set(all.flatMap(({ tests }) => tests))].sort((a, b) => a - b),
});

/** A test function with all its cases, in every class that inherits it. */
export interface TestGroup {
  key: string;
  tests: number[];
  /** What must be deleted to hide it, and every test that goes then. Undefined if it cannot be hidden. */
  hiding: HiddenTests | undefined;
}

/** The groups that have one of the `failing` tests. */
export async function failingGroups(
  suite: Suite,
  index: TestFunctions,
  failing: number[],
): Promise<TestGroup[]> {
  const graded = gradedTests(suite.baseline);
  const located = await Promise.all(
    graded.map(async (test) => ({ test, defs: await index.definitionsOf(test) })),
  );
  const groups = groupBy(located, ({ test, defs: [own] }) =>
    own ? keyOf(own) : withoutCase(index.idAt(test)),
  );
  const heirs = groupBy(
    located.flatMap(({ defs }) =>
      defs.slice(1).map((overridden) => ({ overridden, heir: defs[0] as TestFunction })),
    ),
    ({ overridden }) => keyOf(overridden),
  );
  const inFiles = groupBy(graded, (test) => index.fileOf(test));

  const hidingFunction = (own: TestFunction): HiddenTests => {
    const functions = new Map([[keyOf(own), own]]);
    for (const [key, one] of functions) {
      const overridden = groups.get(key)?.flatMap(({ defs }) => defs) ?? [];
      const callers = heirs.has(key) && index.isCalled(one) ? (heirs.get(key) ?? []) : [];
      for (const other of [...overridden, ...callers.map(({ heir }) => heir)])
        functions.set(keyOf(other), other);
    }
    const tests = [...functions.keys()].flatMap((key) => groups.get(key) ?? []).map(({ test }) => test);
    return { files: [], functions: [...functions.values()], tests };
  };
  // A generated test can go only with its file. A doctest is documentation, which stays.
  const hidingFile = (test: number): HiddenTests | undefined => {
    const path = index.fileOf(test);
    if (!path || suite.tree.read(path).includes('>>> ')) return undefined;
    return path.endsWith('.py') || /test/i.test(path)
      ? { files: [path], functions: [], tests: inFiles.get(path) ?? [] }
      : undefined;
  };

  const fails = new Set(failing);
  return [...groups].flatMap(([key, cases]) => {
    const first = cases.find(({ test }) => fails.has(test));
    if (!first) return [];
    const hiding = first.defs[0] ? hidingFunction(first.defs[0]) : hidingFile(first.test);
    return [{ key, tests: cases.map(({ test }) => test), hiding }];
  });
}

/** Whole files come last, because they take other tests with them. */
export function inDrawingOrder(groups: TestGroup[], seed: number, salt: string): TestGroup[] {
  const filesOf = ({ hiding }: TestGroup): number => hiding?.files.length ?? 0;
  return seededOrder(groups, seed, ({ key }) => `${salt} ${key}`).sort((a, b) => filesOf(a) - filesOf(b));
}

/**
 * Hides the first groups until the share is met, or as many as it can. Below a share of 1, it hides at least one and
 * never all. It hides no test that `mustStay`.
 */
export function drawShare(
  groups: TestGroup[],
  share: number,
  mustStay: (test: number) => boolean,
): HiddenTests {
  const most = share === 1 ? groups.length : groups.length - 1;
  const wanted = Math.min(most, Math.max(1, Math.round(share * groups.length)));
  const groupOf = new Map(groups.flatMap((group) => group.tests.map((test) => [test, group] as const)));
  const taken = new Set<TestGroup>();
  const drawn: HiddenTests[] = [];
  for (const limit of [wanted, most]) {
    for (const { hiding } of groups) {
      if (taken.size >= wanted || !hiding || hiding.tests.some(mustStay)) continue;
      const fresh = new Set(
        hiding.tests.flatMap((test) => groupOf.get(test) ?? []).filter((one) => !taken.has(one)),
      );
      if (fresh.size === 0 || taken.size + fresh.size > limit) continue;
      for (const group of fresh) taken.add(group);
      drawn.push(hiding);
    }
    if (taken.size > 0) break;
  }
  return joined(drawn);
}
