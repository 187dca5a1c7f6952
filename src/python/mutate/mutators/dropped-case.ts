import { child } from '../../syntax.js';
import type { MutationSite } from '../body.js';
import { calledName, replacedByPart, withoutChild } from '../expressions.js';
import type { Mutator } from '../mutator.js';

/**
 * How a list of cases is used: after `in` (members), or where a single case needs no brackets, as in `isinstance` and
 * `except` (alternatives).
 */
function useOf({ parent, index, above }: MutationSite): 'members' | 'alternatives' | undefined {
  if (parent.type === 'comparison_operator')
    return index === 1 && /in$/.test(parent.text) ? 'members' : undefined;
  const callee = parent.type === 'argument_list' && above ? calledName(above.parent).text : '';
  const isCaught = parent.type === 'except_clause' || (above?.parent.type === 'except_clause' && index === 0);
  return isCaught || /^(?:isinstance|issubclass|startswith|endswith)$/.test(callee)
    ? 'alternatives'
    : undefined;
}

/** `x in (a, b, c)`, `isinstance(x, (A, B))` and `except (A, B)` lose one case. */
export const droppedCase: Mutator = {
  name: 'dropped_case',
  invariant: 'containment',
  mutate(site, body) {
    const { node } = site;
    const use = /^(?:tuple|list|set)$/.test(node.type) ? useOf(site) : undefined;
    if (!use || node.children.some(({ type }) => type === 'list_splat')) return [];
    if (node.children.length > 2) return node.children.flatMap((_, index) => withoutChild(node, index, body));
    if (node.children.length < 2) return [];
    if (use === 'alternatives') return node.children.map((kept) => replacedByPart(site, kept, body));
    if (site.parent.children.length > 2) return [];
    const operator = body.operatorAfter(site.parent, 0);
    return [child(node, 0), child(node, 1)].flatMap((kept) => {
      if (
        !/^(?:string|integer|identifier|attribute)$/.test(kept.type) ||
        body.module.text[operator.start - 1] !== ' '
      )
        return [];
      const text = `${operator.text === 'in' ? '==' : '!='} ${body.text(kept)}`;
      return [{ start: operator.start, end: body.outer(site.parent, 1).end, text }];
    });
  },
};
