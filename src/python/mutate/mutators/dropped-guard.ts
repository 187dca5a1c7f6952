import { child } from '../../syntax.js';
import type { Mutator } from '../mutator.js';
import { isLoneIf, leaves, withoutStatement } from '../statements.js';

/** An `if` that returns, raises or skips early is left out, and so is an `assert`. */
export const droppedGuard: Mutator = {
  name: 'dropped_guard',
  invariant: 'empty_input',
  mutate(site, body) {
    const { node } = site;
    const isGuard = node.type === 'assert_statement' || (isLoneIf(node) && leaves(child(node, 1)));
    return isGuard ? withoutStatement(site, body) : [];
  },
};
