import { child } from '../../syntax.js';
import type { Mutator } from '../mutator.js';
import { isLoneIf, leaves, withoutStatement } from '../statements.js';

/** A call, an assignment, a `del`, or an `if` around such steps, is left out. */
export const droppedStatement: Mutator = {
  name: 'dropped_statement',
  invariant: 'state',
  mutate(site, body) {
    const { node } = site;
    const isStep =
      node.type === 'expression_statement'
        ? /^(?:call|await|yield|(?:augmented_)?assignment)$/.test(child(node, 0).type)
        : node.type === 'delete_statement' || (isLoneIf(node) && !leaves(child(node, 1)));
    return isStep ? withoutStatement(site, body) : [];
  },
};
