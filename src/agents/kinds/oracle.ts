import type { AgentKind } from './kind.js';

/** Puts the original code back, under the mode's own rules. It tests the problems and the grading: it must solve all. */
export const oracle: AgentKind = {
  name: 'oracle',
  isTrusted: true,
  takes: [],
  configure: () => ({}),
  async run(attempt) {
    const { problem, suite, corrupted } = attempt;
    await attempt.settle(
      problem.edits.reduce((tree, { path }) => tree.with(path, suite.tree.read(path)), corrupted),
    );
    return 'finished';
  },
};
