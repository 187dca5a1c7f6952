// What makes a problem need prompts, tools and budgets of its own.
import type { Trait } from '../schema/agent.js';
import type { Problem } from '../schema/subjects.js';

/**
 * The agent is told of unseen tests only if they were checked for fairness, which is when `unfair` is set. The brief of
 * a problem that was stored without that check never changes, so its attempts stay comparable.
 */
export function traitsOf({ relation, held_out, unfair }: Problem): Trait[] {
  const isRegion = relation === 'region';
  const hasUnseenTests = held_out.length > 0 && (isRegion || unfair !== undefined);
  return [...(isRegion ? (['region'] as const) : []), ...(hasUnseenTests ? (['unseen_tests'] as const) : [])];
}
