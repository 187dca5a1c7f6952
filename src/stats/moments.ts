import { sum } from '../core/collections.js';

export type Numbers = readonly number[] | Float64Array;

export const mean = (values: Numbers): number => sum(values) / values.length;

/** The sum of squared distances from the mean. */
export function squares(values: Numbers): number {
  const centre = mean(values);
  let total = 0;
  for (const value of values) total += (value - centre) ** 2;
  return total;
}

/** The sample standard deviation, with n - 1 as the denominator. */
export const deviation = (values: Numbers): number => Math.sqrt(squares(values) / (values.length - 1));

/** Compares the values directly, because a rounding error in the mean can give a constant column a tiny deviation. */
export function isConstant(values: Numbers): boolean {
  for (const value of values) if (value !== values[0]) return false;
  return true;
}

/** Linear interpolation, as numpy's default. */
export function quantile(sorted: Numbers, share: number): number {
  const place = share * (sorted.length - 1);
  const below = sorted[Math.floor(place)] as number;
  return below + (place % 1) * ((sorted[Math.ceil(place)] as number) - below);
}

/** The minimum and the maximum. Spreading a long list into `Math.min` would overflow the stack. */
export const extent = (values: readonly number[]): [least: number, most: number] => [
  values.reduce((a, b) => Math.min(a, b)),
  values.reduce((a, b) => Math.max(a, b)),
];

export const ascending = (values: Numbers): Float64Array => Float64Array.from(values).sort();

export function dot(a: Numbers, b: Numbers): number {
  let total = 0;
  for (let at = 0; at < a.length; at++) total += (a[at] as number) * (b[at] as number);
  return total;
}

/** Adds to one element of an array of sums. */
export function addAt(sums: Float64Array | number[], at: number, value: number): void {
  sums[at] = (sums[at] as number) + value;
}
