import type { Mutator } from '../mutator.js';
import { namesIn } from '../names.js';
import { withoutStatement } from '../statements.js';

/** A loop is left out, or a `while` becomes an `if` and so runs once. */
export const droppedLoop: Mutator = {
  name: 'dropped_loop',
  invariant: 'state',
  mutate(site, body) {
    const { node } = site;
    if (node.type !== 'for_statement' && node.type !== 'while_statement') return [];
    const words = namesIn(node, body);
    const canRunOnce =
      node.type === 'while_statement' &&
      node.children.length === 2 &&
      !/^(?:true|integer)$/.test(node.children[0]?.type ?? '') &&
      !words.has('break') &&
      !words.has('continue');
    const once = { start: node.start, end: node.start + 'while'.length, text: 'if' };
    return [...(canRunOnce ? [once] : []), ...withoutStatement(site, body)];
  },
};
