import type { Mutator } from '../mutator.js';

/** `a and b` becomes `a or b`. */
export const booleanOperator: Mutator = {
  name: 'boolean_operator',
  invariant: 'logic',
  mutate({ node }, body) {
    if (node.type !== 'boolean_operator') return [];
    return node.children.slice(1).map((_, index) => {
      const operator = body.operatorAfter(node, index);
      return { ...operator, text: operator.text === 'and' ? 'or' : 'and' };
    });
  },
};
