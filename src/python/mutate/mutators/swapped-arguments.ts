import { child } from '../../syntax.js';
import { calledName, isPositional, isString, swapped } from '../expressions.js';
import type { Mutator } from '../mutator.js';

/** Swapping the arguments of these functions either changes nothing or raises a TypeError at once. */
const POINTLESS = /^(?:isinstance|issubclass|(?:get|set|has|del)attr|super|cast|min|max|map|filter)$/;

/** `f(a, b)` becomes `f(b, a)`, and `return a, b` becomes `return b, a`. */
export const swappedArguments: Mutator = {
  name: 'swapped_arguments',
  invariant: 'data_flow',
  mutate({ node, parent }, body) {
    const isCall = node.type === 'argument_list' && !POINTLESS.test(calledName(parent).text);
    const isTuple =
      node.type === 'tuple' && /^(?:return_statement|yield|assignment|lambda)$/.test(parent.type);
    if (!isCall && !isTuple) return [];
    return node.children.slice(1).flatMap((second, index) => {
      const first = child(node, index);
      if (!isPositional(first) || !isPositional(second) || isString(first) !== isString(second)) return [];
      return [swapped(body.outer(node, index), body.outer(node, index + 1), body)];
    });
  },
};
