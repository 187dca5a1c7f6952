import { shortHash } from '../../core/hash.js';
import { testBudgetOf } from './budgets.js';
import type { AgentKind } from './kind.js';

/** Raise it when the order of the edits changes, through the mutators too, so that old attempts are not reused. */
const SEARCH_VERSION = 1;

/** A repair baseline that needs no model: fault localisation, then small edits. */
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
