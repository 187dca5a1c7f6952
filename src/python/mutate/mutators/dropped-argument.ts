import { calledName, isPositional, withoutChild } from '../expressions.js';
import type { Mutator } from '../mutator.js';

/** How many positional arguments we keep in a call of each function. One more argument after these is optional. */
const NEEDED = new Map([
  ...['get', 'pop', 'split', 'rsplit', 'enumerate', 'round', 'int', 'next', 'sum', 'find', 'index'].map(
    (name): [string, number] => [name, 1],
  ),
  ['replace', 2],
  ['getattr', 2],
  ['range', 2],
]);

/** A keyword argument, or an optional last argument, is left out so that its default applies. */
export const droppedArgument: Mutator = {
  name: 'dropped_argument',
  invariant: 'ordering',
  mutate({ node, parent, index, above }, body) {
    if (parent.type !== 'argument_list' || !above) return [];
    const count = parent.children.length;
    const isOptional = isPositional(node)
      ? index === count - 1 && index === NEEDED.get(calledName(above.parent).text)
      : node.type !== 'list_splat';
    if (!isOptional) return [];
    return count === 1
      ? [{ start: parent.start, end: parent.end, text: '()' }]
      : withoutChild(parent, index, body);
  },
};
