// Decides which tests grade a problem, and which of those tests the agent may see.
import type { Suite } from '../pytest/suite.js';
import type { Problem } from '../schema/subjects.js';
import { readBlob } from '../store/blobs.js';

export const hidesTests = ({ held_out, shown_tests }: Problem): boolean =>
  held_out.length > 0 || shown_tests.length > 0;

/**
 * If all of a problem's failing tests were set aside after the problem was made, they are still graded for this
 * problem. Otherwise any patch would solve it.
 */
export function gradedSuite<S extends Pick<Suite, 'baseline'>>(suite: S, { failing }: Problem): S {
  const { baseline } = suite;
  if (failing.some((position) => baseline.tests[position]?.status === 'passing')) return suite;
  const tests = baseline.tests.map((test, position) =>
    failing.includes(position) ? { ...test, status: 'passing' as const } : test,
  );
  return { ...suite, baseline: { ...baseline, tests } };
}

/**
 * The suite as the agent sees it, with the corrupted tree and without the held-out tests in its files. In the baseline,
 * held-out tests keep their positions but lose their ids, because submitted code could read the ids from the plugin's
 * request.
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
