import { child } from '../../syntax.js';
import { isCondition, levelOf, precedenceOf, replaced, replacedByPart, swapped } from '../expressions.js';
import type { Mutator } from '../mutator.js';

/** `if x` becomes `if not x` and the reverse, and `a if c else b` becomes `b if c else a`. */
export const invertedBranch: Mutator = {
  name: 'inverted_branch',
  invariant: 'logic',
  mutate(site, body) {
    const { node, parent } = site;
    if (node.type === 'not_operator') return [replacedByPart(site, child(node, 0), body)];
    if (node.type === 'conditional_expression' && precedenceOf(child(node, 2)) > precedenceOf(node))
      return [swapped(body.outer(node, 0), body.outer(node, 2), body)];
    // A comparison is inverted by its operator: nobody writes `not a == b`.
    const isPlain = /^(?:identifier|attribute|call|subscript)$/.test(node.type);
    if (!isPlain || !isCondition(site) || parent.type === 'not_operator') return [];
    return [replaced(site, `not ${body.text(node)}`, levelOf('not_operator'), body)];
  },
};
