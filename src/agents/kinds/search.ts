import { shortHash } from '../../core/hash.js';
import { testBudgetOf } from './budgets.js';
import type { AgentKind } from './kind.js';

/** Increase this when the order of the edits changes, even through a mutator, so that old attempts are not reused. */
const SEARCH_VERSION = 1;

/** A simple repair agent that needs no model. It ranks the functions that may hold the bug, then tries small edits. */
export const search: AgentKind = {
  name: 'search',
  isTrusted: true,
  takes: ['testBudget'],
  configure: (_spec, options) => ({
    test_budget: testBudgetOf(options),
    harness: shortHash('harness', { search: SEARCH_VERSION }),
  }),
  run: async (attempt) => (await import('../search/search.js')).runSearch(attempt),
};
