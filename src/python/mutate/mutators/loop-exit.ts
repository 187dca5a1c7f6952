import type { Mutator } from '../mutator.js';
import { withoutStatement } from '../statements.js';

/** `break` becomes `continue` and the reverse, or either is left out. */
export const loopExit: Mutator = {
  name: 'loop_exit',
  invariant: 'budget',
  mutate(site, body) {
    const { type, start, end } = site.node;
    if (type !== 'break_statement' && type !== 'continue_statement') return [];
    return [
      { start, end, text: type === 'break_statement' ? 'continue' : 'break' },
      ...withoutStatement(site, body),
    ];
  },
};
