import type { AgentKind } from './kind.js';

/** Changes nothing. This agent checks the problems and the grading, because it should solve no problem. */
export const noop: AgentKind = {
  name: 'noop',
  isTrusted: true,
  takes: [],
  configure: () => ({}),
  run: async () => 'finished',
};
