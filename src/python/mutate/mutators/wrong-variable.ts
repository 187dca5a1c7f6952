import { child } from '../../syntax.js';
import type { Mutator } from '../mutator.js';
import { binderOf, isVariable, mostAlike, namesAt } from '../names.js';

const NEVER_MISTAKEN = new Set(['self', 'cls', '_', '']);

/** A local name becomes another that has a value there, the two most alike in spelling. */
export const wrongVariable: Mutator = {
  name: 'wrong_variable',
  invariant: 'data_flow',
  mutate(site, body) {
    const { node, parent, index } = site;
    if (!isVariable(site) || binderOf(site) || (parent.type === 'call' && index === 0)) return [];
    const names = namesAt(node, body).filter((name) => !NEVER_MISTAKEN.has(name));
    if (!names.includes(node.text)) return [];
    // `a = a` and `a == a` are tells.
    const isPair = /^(?:assignment|(?:comparison|binary|boolean)_operator)$/.test(parent.type);
    const beside = isPair ? child(parent, index === 0 ? 1 : 0).text : '';
    const others = names.toReversed().filter((name) => name !== beside);
    return mostAlike(node.text, others, 2).map((text) => ({ start: node.start, end: node.end, text }));
  },
};
