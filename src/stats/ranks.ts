import { ascending, type Numbers } from './moments.js';

/** Ranks from 1, where tied values share their mean rank. `ties` is the sum of t^3 - t over groups of t ties. */
export function midRanks(values: Numbers): { ranks: Float64Array; ties: number } {
  const sorted = ascending(values);
  const rankOf = new Map<number, number>();
  let ties = 0;
  for (let start = 0, end = 1; start < sorted.length; start = end++) {
    while (sorted[end] === sorted[start]) end++;
    rankOf.set(sorted[start] as number, (start + end + 1) / 2);
    ties += (end - start) ** 3 - (end - start);
  }
  return { ranks: Float64Array.from(values).map((value) => rankOf.get(value) as number), ties };
}
