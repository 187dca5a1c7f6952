// The tests that a problem is graded by, and those of them that the agent may know.
import type { Suite } from '../pytest/suite.js';
import type { Problem } from '../schema/subjects.js';
import { readBlob } from '../store/blobs.js';

export const hidesTests = ({ held_out, shown_tests }: Problem): boolean =>
  held_out.length > 0 || shown_tests.length > 0;

/** A problem that was made before its failing tests were all set aside keeps them, or any patch would solve it. */
export function gradedSuite<S extends Pick<Suite, 'baseline'>>(suite: S, { failing }: Problem): S {
  const { baseline } = suite;
  if (failing.some((position) => baseline.tests[position]?.status === 'passing')) return suite;
  const tests = baseline.tests.map((test, position) =>
    failing.includes(position) ? { ...test, status: 'passing' as const } : test,
  );
  return { ...suite, baseline: { ...baseline, tests } };
}

/**
 * The suite with the corrupted tree in place of the original. Held-out tests are gone from its files. In its
 * baseline they keep their places and lose their ids, which submitted code could read from the plugin's request.
 */
export function shownSuite<S extends Pick<Suite, 'workspace' | 'tree' | 'baseline'>>(
  suite: S,
  problem: Problem,
): S {
  const tree = problem.shown_tests.reduce(
    (shown, { path, content }) =>
      content === null ? shown.without(path) : shown.with(path, readBlob(suite.workspace, content)),
    suite.tree.withEdits(problem.edits),
  );
  if (problem.held_out.length === 0) return { ...suite, tree };
  const heldOut = new Set(problem.held_out);
  const tests = suite.baseline.tests.map((test, position) =>
    heldOut.has(position) ? { id: '', status: 'skipped' as const, seconds: 0, message: null } : test,
  );
  return { ...suite, tree, baseline: { ...suite.baseline, tests } };
}
