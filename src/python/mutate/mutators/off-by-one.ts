import { child, dottedName } from '../../syntax.js';
import type { MutationSite } from '../body.js';
import { levelOf, replaced, replacedByPart } from '../expressions.js';
import type { Mutator } from '../mutator.js';

function isLimit({ node, parent, above }: MutationSite): boolean {
  if (node.type === 'call' && dottedName(child(node, 0)) === 'len')
    return (
      parent.type !== 'binary_operator' && !/^(?:if|while|expression)_statement$|^not_/.test(parent.type)
    );
  if (node.type !== 'identifier' && node.type !== 'attribute') return false;
  const callee = parent.type === 'argument_list' && above ? dottedName(child(above.parent, 0)) : '';
  return parent.type === 'slice' || callee === 'range';
}

/** `n + 1` becomes `n`. A length, or the limit of a slice or a range, gains or loses one. */
export const offByOne: Mutator = {
  name: 'off_by_one',
  invariant: 'budget',
  mutate(site, body) {
    const { node } = site;
    if (node.type === 'binary_operator' && /^[+-]$/.test(node.text) && body.text(child(node, 1)) === '1')
      return [replacedByPart(site, child(node, 0), body)];
    // In `len(x)==2`, the spaces around a new `+ 1` would show where the mutation is.
    if (!isLimit(site) || /[=<>!]/.test(body.module.text.charAt(node.end))) return [];
    return ['+', '-'].map((sign) => replaced(site, `${body.text(node)} ${sign} 1`, levelOf(sign), body));
  },
};
