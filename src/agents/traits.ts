// What makes a problem need prompts, tools and budgets of its own.
import type { Trait } from '../schema/agent.js';
import type { Problem } from '../schema/subjects.js';

/**
 * Every new problem with held-out tests has `unfair`, even if the list is empty, and its agent is told of the unseen
 * tests. The brief of a problem that was stored without it never changes, so its attempts stay comparable.
 */
export function traitsOf({ relation, held_out, unfair }: Problem): Trait[] {
  const isRegion = relation === 'region';
  const hasUnseenTests = held_out.length > 0 && (isRegion || unfair !== undefined);
  return [...(isRegion ? (['region'] as const) : []), ...(hasUnseenTests ? (['unseen_tests'] as const) : [])];
}
