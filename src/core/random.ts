import { compareText, hashBytes } from './hash.js';

/**
 * A seeded shuffle by hash. Two items keep their relative order whatever else is in the list, so a sample
 * does not depend on the order of a query's rows and changes little when the pool grows.
 */
export function seededOrder<T>(items: readonly T[], seed: number, keyOf: (item: T) => string): T[] {
  return items
    .map((item) => ({ item, rank: hashBytes(`${seed}\n${keyOf(item)}`) }))
    .sort((a, b) => compareText(a.rank, b.rank))
    .map(({ item }) => item);
}
