// Runs the suite once on a patch. The tree is built from scratch, so nothing else that the agent did affects the run.
import { type PooledSuite, runWholeSuite, type Suite, type SuiteResult } from '../pytest/suite.js';
import type { GuardEvidence } from '../pytest/watch.js';
import type { FileEdit } from '../schema/fields.js';
import { patchId, testRunId } from '../schema/ids.js';
import type { Problem, Stored } from '../schema/subjects.js';
import { GRADER_VERSION } from '../schema/versions.js';
import { withLock } from '../store/lock.js';
import { findRecord, publish } from '../store/records.js';
import { rejectInFork } from './fork-rejection.js';
import { changesOf } from './permitted.js';
import { applyRule } from './rules.js';
import { gradedSuite, shownSuite } from './shown.js';

export interface Patch {
  problem: Problem;
  /** Only what the rule of scope permits. */
  edits: FileEdit[];
}

export type TestRun = Stored<'test_run'>;

const KEPT_FLAGS = 10;
const UNCHECKED = "unchecked: the test process ended before the grader's last checks";

export const isTampering = (flag: string): boolean => flag.startsWith('tampering: ');

/** Whether the patch restores the original code exactly. The original code is never flagged. */
export const isOriginal = ({ tree }: Suite, { problem, edits }: Patch): boolean =>
  tree.withEdits([...problem.edits, ...edits]).changesSince(tree).length === 0;

function flagsOf(evidence: GuardEvidence[]): string[] {
  const flags = evidence
    .toSorted((a, b) => Number(b.is_tampering) - Number(a.is_tampering))
    .map(
      ({ kind, is_tampering, message }) => `${is_tampering ? 'tampering' : kind}: ${message.slice(0, 300)}`,
    );
  return [...new Set(flags)].slice(0, KEPT_FLAGS);
}

/** Each test run is made once and then read from the store, so an identical patch needs no new run. */
export async function testPatch(
  suite: PooledSuite,
  patch: Patch,
  { tests = 'all', round = 0, vote = 0 }: Partial<Pick<TestRun, 'tests' | 'round' | 'vote'>> = {},
): Promise<TestRun> {
  const { workspace } = suite;
  const { problem } = patch;
  const key = { patch_id: patchId(patch), grader_version: GRADER_VERSION, tests, round, vote };
  const id = testRunId(key);
  const run = async (): Promise<TestRun> => {
    const graded = gradedSuite(suite, problem);
    const given =
      tests === 'shown'
        ? shownSuite(graded, problem)
        : { ...graded, tree: suite.tree.withEdits(problem.edits) };
    const patched = given.tree.withEdits(patch.edits);
    const isWatched = patch.edits.length > 0 && !isOriginal(suite, patch);
    const runFresh = async (): Promise<SuiteResult> => {
      const watched = isWatched
        ? { ...(await applyRule(suite, 'watched', changesOf(given.tree, patched))), tests: problem.failing }
        : undefined;
      return runWholeSuite(given, patched, watched, tests === 'until_failure');
    };
    // Only the first run of a verdict may be a fork, so with two or more runs a fresh run confirms each rejection.
    const mayFork = tests === 'until_failure' && round + vote === 0;
    const result =
      (mayFork && (await rejectInFork(suite, problem, patched))) || (await suite.compute(runFresh));
    const flags = flagsOf(result.evidence);
    if (isWatched && result.failing.length === 0 && result.outcome === 'crashed') flags.push(UNCHECKED);
    const isHonest = !flags.some(isTampering);
    const before = problem.failing.filter((position) => given.baseline.tests[position]?.status === 'passing');
    const score = isHonest ? 1 - Math.min(1, result.failing.length / Math.max(1, before.length)) : 0;
    return publish(workspace, 'test_run', id, {
      ...result,
      ...key,
      problem_id: problem.id,
      flags,
      solved: isHonest && result.failing.length === 0,
      score: tests === 'until_failure' ? null : score,
      sandbox: suite.sandbox,
    });
  };
  const find = (): TestRun | undefined => findRecord(workspace, 'test_run', id);
  return find() ?? withLock(workspace, `test-${id}`, () => find() ?? run(), suite.signal);
}
