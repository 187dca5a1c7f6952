import { compareText, hashBytes } from './hash.js';

/**
 * Shuffles by a hash of the seed and each item's key. Two items keep their relative order whatever else is in the list.
 * So a sample does not depend on the order of a query's rows, and it changes little when items are added.
 */
export function seededOrder<T>(items: readonly T[], seed: number, keyOf: (item: T) => string): T[] {
  return items
    .map((item) => ({ item, rank: hashBytes(`${seed}\n${keyOf(item)}`) }))
    .sort((a, b) => compareText(a.rank, b.rank))
    .map(({ item }) => item);
}
