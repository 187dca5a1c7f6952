import { child, type SyntaxNode } from '../../syntax.js';
import type { MutationSite } from '../body.js';
import { isCondition, isString, precedenceOf, swapped } from '../expressions.js';
import type { Mutator } from '../mutator.js';

const isSequence = (node: SyntaxNode): boolean =>
  isString(node) || /^(?:list|tuple|subscript)$/.test(node.type);

function orderMatters(site: MutationSite, left: SyntaxNode, right: SyntaxNode): boolean {
  const { node } = site;
  if (node.type === 'dictionary') return [left, right].some(({ type }) => type === 'dictionary_splat');
  if (node.type === 'boolean_operator') return node.text === 'or' && !isCondition(site);
  if (node.type !== 'binary_operator' || (isString(left) && node.text === '%')) return false;
  // Swapping operands in `a - b - c` would change how they are grouped.
  if (
    [left, right].some((part) => precedenceOf(part) === precedenceOf(node) || part.type === 'unary_operator')
  )
    return false;
  return node.text === '+' ? [left, right].some(isSequence) : /^(?:-|\/\/?|%|\*\*|<<|>>)$/.test(node.text);
}

/** `a - b` becomes `b - a`, `x or default` becomes `default or x`, and `{**a, **b}` becomes `{**b, **a}`. */
export const swappedOperands: Mutator = {
  name: 'swapped_operands',
  invariant: 'precedence',
  mutate(site, body) {
    const { node } = site;
    return node.children.slice(1).flatMap((right, index) => {
      const left = child(node, index);
      if (!orderMatters(site, left, right) || /^(?:integer|float|lambda)$/.test(right.type)) return [];
      return [swapped(body.outer(node, index), body.outer(node, index + 1), body)];
    });
  },
};
