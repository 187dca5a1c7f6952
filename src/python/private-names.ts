// Where private names are defined, and where a text mentions them.
import { groupBy } from '../core/collections.js';
import { type Definition, splitDecorators, statementsOf } from './definitions.js';
import { parsed } from './functions.js';
import { ABSENT, child, dottedName } from './syntax.js';
import { tokenize } from './tokens.js';

export interface Mentions {
  /** Every word that starts with an underscore, in code, strings and comments alike. */
  words: Set<string>;
  /** The starts and ends of names that are built in strings, such as `_visit_` in `f"_visit_{kind}"`. */
  prefixes: string[];
  suffixes: string[];
}

const WORD = /(?<![\p{L}\p{N}_])_[\p{L}\p{N}_]+/gu;
const PREFIX = /(?<=['"])_+[a-z]\w*(?=\{|%|['"]\s*\+)|(?<=startswith\(['"])_+[a-z]\w*/gi;
const SUFFIX = /(?<=['"]_(?:%s|\{[\w.]*\}))_\w+(?=['"])/g;

export function mentionsIn(text: string): Mentions {
  const words = new Set(text.match(WORD));
  // Outside its class, the method `__name` is called `_Class__name`.
  for (const word of words) words.add(/^_[^_].*?(__.+)/.exec(word)?.[1] ?? word);
  return { words, prefixes: [...new Set(text.match(PREFIX))], suffixes: [...new Set(text.match(SUFFIX))] };
}

export const refersTo = ({ words, prefixes, suffixes }: Mentions, name: string): boolean =>
  words.has(name) ||
  prefixes.some((start) => name.startsWith(start)) ||
  suffixes.some((end) => name.endsWith(end));

/** Each class of a file, with the last part of the name of each base. */
export function classBasesIn(text: string): [name: string, bases: string[]][] {
  return tokenize(text).flatMap(({ tokens }) => {
    if (tokens[0].text !== 'class') return [];
    const header = tokens.slice(2).map((token) => token.text);
    const list =
      header
        .join('')
        .replace(/\[.*?\]+/g, '')
        .match(/^\((.*?)\):/)?.[1] ?? '';
    const bases = list.split(',').filter((base) => base && !base.includes('='));
    return [[tokens[1]?.text ?? '', bases.map((base) => base.replace(/.*\./, ''))]];
  });
}

/** Classes of Python that call no private method of their subclasses. */
const PLAIN_BASE =
  /^(?:object|dict|list|tuple|set|frozenset|str|bytes|int|float|type|ABC|Generic|Protocol|OrderedDict|defaultdict|(?:Mutable)?(?:Mapping|Sequence)|Iterable|Iterator|Exception|\w+(?:Error|Warning))$/;
/** Decorators that do not register the function anywhere. */
const PLAIN_DECORATOR =
  /(?:^|\.)(?:staticmethod|classmethod|property|setter|deleter|cached_property|lru_cache|cache|(?:async)?contextmanager)$/;

/** A class that inherits from another library may override one of that library's private methods. */
function hasForeignBase(name: string, bases: ReadonlyMap<string, string[]>, below: string[] = []): boolean {
  const own = below.includes(name) ? undefined : bases.get(name);
  return own ? own.some((base) => hasForeignBase(base, bases, [...below, name])) : !PLAIN_BASE.test(name);
}

/**
 * The private functions and methods of a file that nothing finds without naming them, with the number of definitions of
 * each. Dunder methods, and hooks such as `_missing_`, end with an underscore.
 */
export async function plainHelpersIn(
  text: string,
  bases: ReadonlyMap<string, string[]>,
): Promise<Map<string, number>> {
  const { module, definitions } = await parsed(text);
  const isPlain = ({ node, decorators, owner }: Definition): boolean =>
    /^_.*[^_]$/.test(child(node, 0).text) &&
    decorators
      .map((decorator) => child(decorator, 0))
      .every((used) => PLAIN_DECORATOR.test(dottedName(used.type === 'call' ? child(used, 0) : used))) &&
    // Deleting a function under an `if` or a `try` would leave an empty branch behind.
    (owner === ABSENT ? module.root.children : statementsOf(owner)).some(
      (one) => splitDecorators(one).node === node,
    ) &&
    (owner === ABSENT || !hasForeignBase(child(owner, 0).text, bases));
  return new Map(
    [...groupBy(definitions, ({ qualname }) => qualname)]
      .filter(([, namesakes]) => namesakes.every(isPlain))
      .map(([qualname, { length }]) => [qualname, length]),
  );
}
