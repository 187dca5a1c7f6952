import { child } from '../../syntax.js';
import type { Mutator } from '../mutator.js';
import { binderOf, isVariable, mostAlike, namesAt } from '../names.js';

const NEVER_MISTAKEN = new Set(['self', 'cls', '_', '']);

/** A local variable is replaced by another that has a value at that point. We try the two most similar names. */
export const wrongVariable: Mutator = {
  name: 'wrong_variable',
  invariant: 'data_flow',
  mutate(site, body) {
    const { node, parent, index } = site;
    if (!isVariable(site) || binderOf(site) || (parent.type === 'call' && index === 0)) return [];
    const names = namesAt(node, body).filter((name) => !NEVER_MISTAKEN.has(name));
    if (!names.includes(node.text)) return [];
    // `a = a` and `a == a` would be obvious mutations.
    const isPair = /^(?:assignment|(?:comparison|binary|boolean)_operator)$/.test(parent.type);
    const beside = isPair ? child(parent, index === 0 ? 1 : 0).text : '';
    const others = names.toReversed().filter((name) => name !== beside);
    return mostAlike(node.text, others, 2).map((text) => ({ start: node.start, end: node.end, text }));
  },
};
