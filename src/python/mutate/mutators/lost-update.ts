import { child } from '../../syntax.js';
import type { Mutator } from '../mutator.js';

/** `total += x` becomes `total = x`. */
export const lostUpdate: Mutator = {
  name: 'lost_update',
  invariant: 'state',
  mutate({ node }, body) {
    if (node.type !== 'augmented_assignment' || child(node, 1).type === 'integer') return [];
    return [{ ...body.operatorAfter(node, 0), text: '=' }];
  },
};
