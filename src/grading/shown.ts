// Decides which tests grade a problem, and which of those tests the agent may see.
import type { Suite } from '../pytest/suite.js';
import { withoutReleaseNotes } from '../repos/release-notes.js';
import type { Problem } from '../schema/subjects.js';
import { readBlob } from '../store/blobs.js';

export const hidesTests = ({ held_out, shown_tests }: Problem): boolean =>
  held_out.length > 0 || shown_tests.length > 0;

/** A test's id without the parameters of its case. */
export const withoutCase = (id: string): string => id.replace(/(::[^[]*)\[[\s\S]*$/, '$1');

/** Unfair tests that the agent does not see, and that do not count. They are not in `failing` or `held_out`. */
export const leftOut = ({ unfair = [] }: Pick<Problem, 'unfair'>): number[] =>
  unfair.filter(({ is_graded }) => !is_graded).map(({ position }) => position);

/**
 * If all of a problem's failing tests were set aside after the problem was made, they are still graded for this
 * problem. Otherwise any patch would solve it.
 */
export function gradedSuite<S extends Pick<Suite, 'baseline'>>(suite: S, problem: Problem): S {
  const { baseline } = suite;
  const isFailing = problem.failing.some((position) => baseline.tests[position]?.status === 'passing');
  const [restored, ungraded] = [new Set(isFailing ? [] : problem.failing), new Set(leftOut(problem))];
  if (restored.size + ungraded.size === 0) return suite;
  const tests = baseline.tests.map((test, position): typeof test => {
    if (ungraded.has(position)) return { ...test, status: 'set_aside' };
    return restored.has(position) ? { ...test, status: 'passing' } : test;
  });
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
  const edited = problem.shown_tests.reduce(
    (shown, { path, content }) =>
      content === null ? shown.without(path) : shown.with(path, readBlob(suite.workspace, content)),
    suite.tree.withEdits(problem.edits),
  );
  if (!hidesTests(problem)) return { ...suite, tree: edited };
  // A document with held-out doctests was stored with its release notes.
  const tree = problem.method === 'revert' ? withoutReleaseNotes(edited) : edited;
  const hidden = new Set([...problem.held_out, ...leftOut(problem)]);
  const functions = new Set(
    [...hidden].map((position) => withoutCase(suite.baseline.tests[position]?.id ?? '')),
  );
  const files = new Set(
    problem.shown_tests.filter(({ content }) => content === null).map(({ path }) => path),
  );
  // A skipped case would reveal the name of its function or file.
  const wentWithThem = (id: string): boolean =>
    functions.has(withoutCase(id)) || files.has(id.split('::')[0] ?? '');
  const tests = suite.baseline.tests.map((test, position) =>
    hidden.has(position) || (test.status !== 'passing' && wentWithThem(test.id))
      ? { id: '', status: 'skipped' as const, seconds: 0, message: null }
      : test,
  );
  return { ...suite, tree, baseline: { ...suite.baseline, tests } };
}
