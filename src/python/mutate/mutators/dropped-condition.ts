import { child } from '../../syntax.js';
import { replacedByPart, withoutChild } from '../expressions.js';
import type { Mutator } from '../mutator.js';
import { isReliedOn } from '../names.js';

/** `a and b` becomes `a`, and a comprehension loses its `if`. */
export const droppedCondition: Mutator = {
  name: 'dropped_condition',
  invariant: 'containment',
  mutate(site, body) {
    const { node, parent, index } = site;
    if (node.type === 'if_clause' && parent.type !== 'case_clause' && index === parent.children.length - 1)
      return body.text(node).includes(':=') ? [] : withoutChild(parent, index, body);
    if (node.type !== 'boolean_operator') return [];
    return node.children.flatMap((operand, at) => {
      if (isReliedOn(operand, body)) return [];
      return node.children.length === 2
        ? [replacedByPart(site, child(node, 1 - at), body)]
        : withoutChild(node, at, body);
    });
  },
};
