// Compares the tokens that a fix takes out with those that it puts in.
import { groupBy } from '../../core/collections.js';
import { KEYWORDS, type Token } from '../../python/tokens.js';

export const isName = ({ kind, text }: Token): boolean => kind === 'name' && !KEYWORDS.has(text);
export const textOf = ({ text }: Token): string => text.replaceAll('"', "'");

/** What is left of `items` once each of `others` has cancelled one. */
export function without<T>(items: T[], others: T[], keyOf: (item: T) => string): T[] {
  const left = new Map([...groupBy(others, keyOf)].map(([key, same]) => [key, same.length]));
  return items.filter((item) => {
    const count = left.get(keyOf(item)) ?? 0;
    left.set(keyOf(item), count - 1);
    return count <= 0;
  });
}
