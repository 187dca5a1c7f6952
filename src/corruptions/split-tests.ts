// Turns a problem into one whose agent sees only some of the tests.
import { shortHash } from '../core/hash.js';
import { PromiseCache } from '../core/promise-cache.js';
import { shownSuite } from '../grading/shown.js';
import { runWholeSuite, type Suite, type SuiteResult } from '../pytest/suite.js';
import { splitProblemId } from '../schema/ids.js';
import type { Problem } from '../schema/subjects.js';
import { findRecord, publish } from '../store/records.js';
import type { Workspace } from '../store/workspace.js';
import { featuresOf } from './describe.js';
import type { Evidence } from './evidence.js';
import { declaredHidden, type HiddenTests, heldOutShare, shownFiles } from './hidden-tests.js';
import type { TestSplit } from './request.js';

export type SplitFailure = 'one_test_function' | 'no_shown_failure' | 'cannot_hide';

/**
 * How many selections to try. Deleting a test that overrides an inherited test makes the inherited test run instead.
 */
const CHOICES = 3;

/** Runs the tree that an agent gets against the whole baseline. Held-out tests count as missing. */
const runShown = (suite: Suite, problem: Problem): Promise<SuiteResult> =>
  runWholeSuite(suite, shownSuite(suite, problem).tree);

/** Declared tests are the same for every problem of a set, so one command checks them once. */
const cleanRuns = new WeakMap<Workspace, PromiseCache<SuiteResult>>();

function runClean(suite: Suite, problem: Problem): Promise<SuiteResult> {
  const runs = cleanRuns.get(suite.workspace) ?? new PromiseCache<SuiteResult>();
  cleanRuns.set(suite.workspace, runs);
  return runs.run(shortHash('shown', [problem.environment_id, problem.shown_tests]), () =>
    runShown(suite, { ...problem, edits: [] }),
  );
}

/**
 * Checks the files that the agent will see, with two fresh runs. On the original code, the held-out tests must be
 * missing and no other test may fail. On the corrupted code, the shown tests must fail as they did before.
 */
async function publishHidden(
  suite: Suite,
  base: Problem,
  hidden: HiddenTests[],
  evidence: Evidence,
): Promise<Problem | SplitFailure | { stillRun: number[] }> {
  const shown_tests = await shownFiles(suite, hidden);
  const id = splitProblemId(base.id, shown_tests);
  const known = findRecord(suite.workspace, 'candidate', id);
  if (known) return known;

  const clean = await runClean(suite, { ...base, shown_tests });
  if (clean.outcome !== 'completed' || clean.failures.length > 0) return 'cannot_hide';
  const missing = new Set(clean.failing);
  const stillRun = hidden.flatMap(({ tests }) => tests).filter((test) => !missing.has(test));
  if (stillRun.length) return { stillRun };
  if (base.failing.every((test) => missing.has(test))) return 'no_shown_failure';

  const seen = await runShown(suite, { ...base, shown_tests });
  const shownOf = (tests: number[]): string => tests.filter((test) => !missing.has(test)).join();
  const hasEnded = seen.outcome === 'completed' || seen.outcome === base.outcome;
  if (!hasEnded || shownOf(seen.failing) !== shownOf(base.failing)) return 'cannot_hide';
  const problem = {
    ...base,
    base_id: base.id,
    held_out: clean.failing,
    shown_tests,
    failures: seen.failures,
  };
  return publish(suite.workspace, 'candidate', id, {
    ...problem,
    ...(await featuresOf(suite, problem, base.parts, evidence)),
  });
}

export async function splitTests(
  suite: Suite,
  base: Problem,
  { declared, share, seed }: TestSplit,
  evidence: Evidence,
): Promise<Problem | SplitFailure> {
  const always = await declaredHidden(suite, declared);
  const failing = base.failing.filter((test) => !always.tests.includes(test));
  if (failing.length === 0) return 'no_shown_failure';
  const spared = new Set<number>();
  for (let choice = 0; choice < (share === null ? 1 : CHOICES); choice++) {
    const drawn =
      share === null ? [] : [await heldOutShare(suite, failing, { share, seed, salt: base.id }, spared)];
    const hidden = [always];
    for (const some of drawn) {
      if (typeof some === 'string') return some;
      hidden.push(some);
    }
    const result = await publishHidden(suite, base, hidden, evidence);
    if (typeof result === 'string' || 'id' in result) return result;
    for (const test of result.stillRun) spared.add(test);
  }
  return 'cannot_hide';
}
