import type { AgentKind } from './kind.js';

/**
 * Puts the original code back, under the rules of the mode. This agent checks the problems and the grading, because it
 * should solve every problem.
 */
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
