import type { Mutator } from '../mutator.js';

const SHIFTED = new Map([
  ['<', '<='],
  ['<=', '<'],
  ['>', '>='],
  ['>=', '>'],
]);

/** `a < b` becomes `a <= b`. */
export const boundary: Mutator = {
  name: 'boundary',
  invariant: 'boundary',
  mutate({ node }, body) {
    if (node.type !== 'comparison_operator') return [];
    return node.children.slice(1).flatMap((_, index) => {
      const operator = body.operatorAfter(node, index);
      const text = SHIFTED.get(operator.text);
      return text ? [{ ...operator, text }] : [];
    });
  },
};
