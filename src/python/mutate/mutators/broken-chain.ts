import { child } from '../../syntax.js';
import { calledName } from '../expressions.js';
import type { Mutator } from '../mutator.js';

/** Methods that return the same type as the object that they are called on. */
const KEEPS_KIND =
  /^(?:[lr]?strip|lower|upper|title|casefold|capitalize|replace|translate|expandtabs|remove(?:pre|suf)fix|[lr]just|zfill|center|copy|resolve|absolute|expanduser|normalize|astimezone|union|difference|intersection)$/;

/** `s.strip().lower()` loses one of its calls. */
export const brokenChain: Mutator = {
  name: 'broken_chain',
  invariant: 'validation',
  mutate({ node, parent, index, above }, body) {
    const method = child(node, 0);
    if (node.type !== 'call' || method.type !== 'attribute' || parent.type === 'expression_statement')
      return [];
    const isMiddleLink = parent.type === 'attribute' && above?.parent.type === 'call' && above.index === 0;
    const inChain = isMiddleLink && child(method, 0).type === 'call';
    if (!inChain && !KEEPS_KIND.test(calledName(node).text)) return [];
    const receiver = body.outer(method, 0);
    // `s = s.strip()` would become `s = s`.
    const isIdle =
      parent.type === 'assignment' && index > 0 && body.text(child(parent, 0)) === body.text(receiver);
    return isIdle ? [] : [{ start: receiver.end, end: node.end, text: '' }];
  },
};
