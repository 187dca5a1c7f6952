// Compares the tokens that a fix removes with the tokens that it adds.
import { groupBy } from '../../core/collections.js';
import { KEYWORDS, type Token } from '../../python/tokens.js';

export const isName = ({ kind, text }: Token): boolean => kind === 'name' && !KEYWORDS.has(text);
export const textOf = ({ text }: Token): string => text.replaceAll('"', "'");

/** Multiset difference: each element of `others` removes one element of `items` that has the same key. */
export function without<T>(items: T[], others: T[], keyOf: (item: T) => string): T[] {
  const left = new Map([...groupBy(others, keyOf)].map(([key, same]) => [key, same.length]));
  return items.filter((item) => {
    const count = left.get(keyOf(item)) ?? 0;
    left.set(keyOf(item), count - 1);
    return count <= 0;
  });
}
