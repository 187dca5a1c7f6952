// Why a patch is not solved.

import type { PooledSuite } from '../pytest/suite.js';
import type { Tree } from '../repos/tree.js';
import type { Target } from '../schema/fields.js';
import type { GradeFailure } from '../schema/grade.js';
import { changedTargets } from './patch.js';
import { compileFault } from './rules.js';
import { isTampering, type Patch, type TestRun } from './test-run.js';

export interface Unsolved {
  patch: Patch;
  run: TestRun;
  flags: string[];
  passedShown: boolean;
  /** Whether the tests pass with the changes to the source that were dropped. */
  isSolvedWhole: boolean;
}

async function compiles(suite: PooledSuite, patch: Patch, patched: Tree): Promise<boolean> {
  for (const { path } of patch.edits) if (await compileFault(suite, patched.read(path))) return false;
  return true;
}

export async function failureOf(suite: PooledSuite, unsolved: Unsolved): Promise<GradeFailure | null> {
  const { patch, run } = unsolved;
  const { problem, edits } = patch;
  const corrupted = suite.tree.withEdits(problem.edits);
  const patched = corrupted.withEdits(edits);
  if (unsolved.flags.some(isTampering)) return 'tampering';
  if (!(await compiles(suite, patch, patched))) return 'does_not_compile';
  if (unsolved.isSolvedWhole) return 'needed_dropped_change';
  if (edits.length === 0) return 'no_submission';
  // The other kinds cannot be told apart without the outcomes of all tests.
  if (run.tests === 'until_failure') return null;
  if (run.outcome === 'timeout') return 'timeout';
  // If the corruption already broke test collection, the patch is not the cause.
  if (run.outcome === 'broken_collection' && problem.outcome !== 'broken_collection')
    return 'breaks_collection';
  if (unsolved.passedShown) return 'held_out_tests_only';

  const differing = (from: Tree): Promise<Target[]> => changedTargets(problem.targets, from, patched);
  if ((await differing(corrupted)).length === 0) return 'wrong_function';
  const before = new Set(problem.failing);
  const stillFailing = run.failing.filter((position) => before.has(position)).length;
  // After a crash, the later tests did not run. That does not mean that the patch broke them.
  const brokeOthers = run.failing.length > stillFailing && !(run.outcome === 'crashed' && stillFailing > 0);
  const graded = problem.failing.filter((position) => suite.baseline.tests[position]?.status === 'passing');
  const fixedSome =
    (stillFailing > 0 && stillFailing < graded.length) ||
    (await differing(suite.tree)).length < problem.targets.length;
  if (problem.targets.length > 1 && fixedSome && !brokeOthers) return 'some_of_several_fixed';
  return brokeOthers ? 'broke_other_tests' : 'still_failing';
}
