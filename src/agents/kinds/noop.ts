import type { AgentKind } from './kind.js';

/** Changes nothing. It tests the problems and the grading: it must solve none. */
export const noop: AgentKind = {
  name: 'noop',
  isTrusted: true,
  takes: [],
  configure: () => ({}),
  run: async () => 'finished',
};
