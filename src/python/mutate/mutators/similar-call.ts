import { child } from '../../syntax.js';
import { calledName } from '../expressions.js';
import type { Mutator } from '../mutator.js';

const FUNCTIONS = ['min max', 'any all', 'sorted list'];
const METHODS = [
  'startswith endswith',
  'strip lstrip rstrip',
  'lower upper',
  'find rfind',
  'index rindex',
  'split rsplit',
  'partition rpartition',
  'ljust rjust',
  'match fullmatch search',
  'append extend',
  'keys values',
  'get pop',
  'floor ceil',
  'isdigit isalnum isalpha',
  'union intersection',
  'issubset issuperset',
  'bisect_left bisect_right',
  'abspath realpath normpath',
];

/** `min` becomes `max`, `strip` becomes `lstrip`, and `fullmatch` becomes `match`. */
export const similarCall: Mutator = {
  name: 'similar_call',
  invariant: 'validation',
  mutate({ node }) {
    if (node.type !== 'call') return [];
    const { text: name, start, end } = calledName(node);
    if (name === 'sorted' && child(node, 1).children.length > 1) return [];
    const families = child(node, 0).type === 'attribute' ? METHODS : FUNCTIONS;
    const family = families.map((names) => names.split(' ')).find((names) => names.includes(name)) ?? [];
    return family.filter((other) => other !== name).map((text) => ({ start, end, text }));
  },
};
