import { isString } from '../expressions.js';
import type { Mutator } from '../mutator.js';

const OTHERS = new Map([
  ['+', ['-']],
  ['-', ['+']],
  ['*', ['/', '+']],
  ['/', ['*', '//']],
  ['//', ['/', '%', '*']],
  ['%', ['//']],
  ['**', ['*']],
  ['<<', ['>>']],
  ['>>', ['<<']],
  ['&', ['|']],
  ['|', ['&']],
  ['^', ['|']],
]);

/** `a + b` becomes `a - b`, and `a += b` becomes `a -= b`. */
export const arithmetic: Mutator = {
  name: 'arithmetic',
  invariant: 'arithmetic',
  mutate({ node }, body) {
    if (node.type !== 'binary_operator' && node.type !== 'augmented_assignment') return [];
    // On a string or a list, the new operator would only raise a TypeError.
    if (node.children.some((part) => isString(part) || part.type === 'list' || part.type === 'tuple'))
      return [];
    const operator = body.operatorAfter(node, 0);
    const suffix = node.type === 'augmented_assignment' ? '=' : '';
    const others = OTHERS.get(operator.text.replace(/=$/, '')) ?? [];
    return others.map((other) => ({ ...operator, text: other + suffix }));
  },
};
