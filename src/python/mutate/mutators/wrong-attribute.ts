import { child, dottedName } from '../../syntax.js';
import type { MutationSite } from '../body.js';
import type { Mutator } from '../mutator.js';
import { binderOf, mostAlike } from '../names.js';

const isCalled = ({ parent, index }: MutationSite): boolean => parent.type === 'call' && index === 0;
const ownerOf = ({ node }: MutationSite): string =>
  node.type === 'attribute' ? dottedName(child(node, 0)) : '';

/** `self.start` becomes `self.stop`, where the function uses both. */
export const wrongAttribute: Mutator = {
  name: 'wrong_attribute',
  invariant: 'state',
  mutate(site, body) {
    const owner = ownerOf(site);
    if (!owner || isCalled(site) || binderOf(site)) return [];
    const beside = site.parent.children.map(dottedName);
    const others = body.sites
      .filter(
        (other) => ownerOf(other) === owner && !isCalled(other) && !beside.includes(dottedName(other.node)),
      )
      .map((other) => child(other.node, 1).text);
    const { text: name, start, end } = child(site.node, 1);
    return mostAlike(name, [...new Set(others)], 1).map((text) => ({ start, end, text }));
  },
};
