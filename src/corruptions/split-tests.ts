// Turns a problem into one whose agent sees only some of the tests.
import { shortHash } from '../core/hash.js';
import { PromiseCache } from '../core/promise-cache.js';
import { shownSuite } from '../grading/shown.js';
import type { Evidence } from '../pytest/evidence.js';
import { gradedTests, runWholeSuite, type Suite, type SuiteResult } from '../pytest/suite.js';
import { splitProblemId } from '../schema/ids.js';
import type { Problem } from '../schema/subjects.js';
import { findRecord, publish } from '../store/records.js';
import type { Workspace } from '../store/workspace.js';
import { type ChangedRun, runChanged } from './changed-run.js';
import { featuresOf } from './describe.js';
import { FairnessCheck, type Unfair } from './fairness.js';
import {
  declaredHidden,
  drawShare,
  failingGroups,
  type HiddenTests,
  inDrawingOrder,
  joined,
} from './hidden-tests.js';
import type { TestSplit } from './request.js';
import { storedFiles, withoutLeftovers, withoutTests } from './shown-files.js';
import { keyOf, TestFunctions } from './test-functions.js';

export type SplitFailure = 'one_test_function' | 'no_shown_failure' | 'cannot_hide' | 'too_few_failing';

type Split = Pick<Problem, 'shown_tests' | 'unfair'> & { hidden: number[] };

/** How often we look for other tests to hold out in place of unfair ones. */
const REPLACEMENTS = 2;
/** How often the shown tests may fail on the original code before we give up. */
const REPAIRS = 4;

/** Problems of one repository often hide the same tests, so one command checks those files once. */
const cleanRuns = new WeakMap<Workspace, PromiseCache<ChangedRun>>();

/** Runs the shown tests on the original code. The hidden tests must be missing, and no other test may fail. */
function runClean(suite: Suite, base: Problem, shown_tests: Problem['shown_tests']): Promise<ChangedRun> {
  const runs = cleanRuns.get(suite.workspace) ?? new PromiseCache<ChangedRun>();
  cleanRuns.set(suite.workspace, runs);
  return runs.run(shortHash('shown', [base.environment_id, shown_tests]), () =>
    runChanged(suite, shownSuite(suite, { ...base, shown_tests, edits: [] }).tree),
  );
}

const isSound = ({ hasFinished, uncollected, failing }: ChangedRun, hidden: number[]): boolean =>
  hasFinished &&
  uncollected.length === 0 &&
  [...failing.values()].every((output) => output === null) &&
  hidden.every((test) => failing.has(test));

/**
 * The user chose these tests, so none of them counts as unfair, and nothing else is deleted. A problem that is stored
 * without `unfair` has another id and another brief. We keep it, so that its runs can go on.
 */
async function splitDeclared(
  suite: Suite,
  base: Problem,
  declared: HiddenTests,
): Promise<Split | SplitFailure> {
  const shown_tests = storedFiles(suite, await withoutTests(suite, declared));
  for (const unfair of [undefined, []]) {
    const known = findRecord(suite.workspace, 'candidate', splitProblemId(base.id, shown_tests, unfair));
    if (known) return { shown_tests, unfair, hidden: known.held_out };
  }
  const clean = await runClean(suite, base, shown_tests);
  if (!isSound(clean, declared.tests)) return 'cannot_hide';
  return { shown_tests, unfair: [], hidden: [...clean.failing.keys()] };
}

async function splitByShare(
  suite: Suite,
  index: TestFunctions,
  base: Problem,
  declared: HiddenTests,
  share: number,
  seed: number,
): Promise<Split | SplitFailure> {
  const all = await failingGroups(suite, index, base.failing);
  // A declared function is also hidden in every class that inherits it.
  const deleted = new Set(declared.functions.map(keyOf));
  const named = new Set([
    ...declared.tests,
    ...all.filter(({ key }) => deleted.has(key)).flatMap(({ tests }) => tests),
  ]);
  const groups = inDrawingOrder(
    all.filter(({ tests }) => !tests.every((test) => named.has(test))),
    seed,
    base.id,
  );
  if (share < 1 && groups.length < 2) return groups.length ? 'one_test_function' : 'no_shown_failure';

  const check = new FairnessCheck(suite, index, base);
  const shownInstead: Unfair = new Map();
  const staying = new Set<number>();
  let [needed, replacements, repairs] = ['', 0, 0];
  while (repairs <= REPAIRS) {
    const drawn = drawShare(groups, share, (test) => staying.has(test));
    if (drawn.tests.length + named.size + shownInstead.size === 0) return 'cannot_hide';
    const hiding = joined([{ ...declared, tests: [...named] }, drawn]);
    const filesIf = async (text: string) =>
      storedFiles(suite, await withoutLeftovers(suite, index, hiding, text));
    const shown_tests = await filesIf(needed);
    const hidden = new Set(hiding.tests);
    const found = await check.unfairAmong(
      drawn.tests.filter((test) => !named.has(test)),
      hidden,
      shown_tests,
    );
    if (share < 1 && found.size > 0) {
      for (const [test, reason] of found) shownInstead.set(test, reason);
      // Each replacement hides more text from the solver, and so needs another check.
      const canReplace = ++replacements <= REPLACEMENTS;
      for (const test of groups.flatMap(({ tests }) => tests))
        if (!hidden.has(test) && (!canReplace || check.hasFailed(test))) staying.add(test);
      for (const test of found.keys()) staying.add(test);
      continue;
    }
    const unfair = [...shownInstead, ...found]
      .sort(([a], [b]) => a - b)
      .map(([position, reason]) => ({ position, is_graded: share < 1, reason }));
    if (shown_tests.length === 0) return { shown_tests, unfair, hidden: [] };
    const clean = await runClean(suite, base, shown_tests);
    const broken = [...clean.failing].filter(([test]) => !hidden.has(test));
    if (isSound(clean, hiding.tests) && broken.length === 0)
      return { shown_tests, unfair, hidden: hiding.tests };

    // First put back the helpers and files that the errors mention. If there are none, show more tests.
    repairs++;
    needed += [...clean.uncollected, ...broken.map(([test, output]) => output ?? index.idAt(test))].join(
      '\n',
    );
    const stillRun = drawn.tests.filter((test) => !clean.failing.has(test));
    for (const test of stillRun) staying.add(test);
    if (stillRun.length || JSON.stringify(await filesIf(needed)) !== JSON.stringify(shown_tests)) continue;
    const suspects = suspectsFor(index, drawn.tests, broken);
    if (suspects.length === 0) return 'cannot_hide';
    for (const test of suspects) staying.add(test);
  }
  return 'cannot_hide';
}

/** The hidden tests that broken tests may depend on: those that an error names, or else those of the same file. */
function suspectsFor(index: TestFunctions, hidden: number[], broken: [number, string | null][]): number[] {
  const words = new Set(broken.flatMap(([, output]) => output?.match(/\w+/g) ?? []));
  const named = hidden.filter((test) => words.has(index.idAt(test).match(/::(\w+)(\[|$)/)?.[1] ?? ''));
  const beside = hidden.filter((test) =>
    broken.some(([other]) => index.fileOf(other) === index.fileOf(test)),
  );
  const earlier = beside.filter((test) => broken.some(([other]) => test < other));
  return [named, earlier, beside].find((tests) => tests.length > 0) ?? [];
}

/**
 * Whether the shown tests fail on the corrupted code as they do in the whole suite. If one depends on a hidden test, the
 * agent's feedback would disagree with its grade, and the features would describe failures that the agent never sees.
 *
 * There is one exception. If a file could not be collected, all its tests count as failing, though none of them ran.
 * Deleting a hidden test can remove the call that broke the import, and some of those tests then pass.
 */
function failsAlike(
  suite: Suite,
  index: TestFunctions,
  base: Problem,
  shown: number[],
  seen: SuiteResult,
): boolean {
  if (seen.outcome !== 'completed' && seen.outcome !== base.outcome) return false;
  const [failed, fails] = [new Set(base.failing), new Set(seen.failing)];
  const collected = new Set(
    gradedTests(suite.baseline).flatMap((test) => (failed.has(test) ? [] : [index.fileOf(test)])),
  );
  const neverRan = (test: number): boolean =>
    base.outcome === 'broken_collection' && !collected.has(index.fileOf(test));
  return shown.every((test) => failed.has(test) === fails.has(test) || neverRan(test));
}

export async function splitTests(
  suite: Suite,
  base: Problem,
  { declared, share, seed }: TestSplit,
  evidence: Evidence,
): Promise<Problem | SplitFailure> {
  const index = new TestFunctions(suite);
  const always = await declaredHidden(suite, index, declared);
  if (share !== 1 && base.failing.every((test) => always.tests.includes(test))) return 'no_shown_failure';
  const split = await (share === null
    ? splitDeclared(suite, base, always)
    : splitByShare(suite, index, base, always, share, seed));
  if (typeof split === 'string') return split;
  const { shown_tests, unfair } = split;
  const id = splitProblemId(base.id, shown_tests, unfair);
  const known = findRecord(suite.workspace, 'candidate', id);
  if (known) return known;

  const leftOut = new Set(unfair?.filter(({ is_graded }) => !is_graded).map(({ position }) => position));
  const graded = (tests: number[]): number[] => tests.filter((test) => !leftOut.has(test));
  const problem = {
    ...base,
    base_id: base.id,
    failing: graded(base.failing),
    held_out: graded(split.hidden),
    shown_tests,
    ...(unfair && { unfair }),
  };
  if (problem.failing.length === 0) return 'too_few_failing';
  const shown = shownSuite(suite, problem);
  const left = gradedTests(shown.baseline);
  const seen = left.length > 0 ? await runWholeSuite(shown, shown.tree) : undefined;
  if (seen && !failsAlike(suite, index, base, left, seen)) return 'cannot_hide';
  if (share !== 1 && !seen?.failing.length) return 'no_shown_failure';
  const observed = { ...problem, failures: seen?.failures ?? [] };
  return publish(suite.workspace, 'candidate', id, {
    ...observed,
    ...(await featuresOf(suite, observed, base.parts, evidence)),
  });
}
