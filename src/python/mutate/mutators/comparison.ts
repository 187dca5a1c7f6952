import { child } from '../../syntax.js';
import type { Mutator } from '../mutator.js';

const OTHERS = new Map([
  ['==', ['!=']],
  ['!=', ['==']],
  ['<', ['>']],
  ['>', ['<']],
  ['<=', ['>=', '==']],
  ['>=', ['<=', '==']],
  ['in', ['not in']],
  ['not in', ['in']],
  ['is', ['is not']],
  ['is not', ['is']],
]);

/** `a == b` becomes `a != b`, and `n == 2` becomes `n >= 2`. */
export const comparison: Mutator = {
  name: 'comparison',
  invariant: 'logic',
  mutate({ node }, body) {
    if (node.type !== 'comparison_operator') return [];
    return node.children.slice(1).flatMap((_, index) => {
      const operator = body.operatorAfter(node, index);
      const isCount = operator.text === '==' && child(node, index + 1).type === 'integer';
      const others = [...(OTHERS.get(operator.text) ?? []), ...(isCount ? ['>=', '<='] : [])];
      return others.map((text) => ({ ...operator, text }));
    });
  },
};
