import { child } from '../../syntax.js';
import { isCondition, levelOf, replaced, replacedByPart, written } from '../expressions.js';
import type { Mutator } from '../mutator.js';

const isName = ({ type }: { type: string }): boolean => type === 'identifier' || type === 'attribute';

/** `x is None` becomes `not x` and the reverse, which confuses an empty value with a missing one. */
export const noneCheck: Mutator = {
  name: 'none_check',
  invariant: 'empty_input',
  mutate(site, body) {
    const { node, parent } = site;
    const first = child(node, 0);
    const [not, compared] = [levelOf('not_operator'), levelOf('comparison_operator')];
    if (node.type === 'comparison_operator' && child(node, 1).type === 'none') {
      if (node.text === 'is') return [replaced(site, `not ${written(first, not, body)}`, not, body)];
      return node.text === 'is not' && isCondition(site) ? [replacedByPart(site, first, body)] : [];
    }
    if (node.type === 'not_operator' && isName(first))
      return [replaced(site, `${written(first, compared, body)} is None`, compared, body)];
    if (!isName(node) || !isCondition(site) || parent.type === 'not_operator') return [];
    return [replaced(site, `${body.text(node)} is not None`, compared, body)];
  },
};
