import { Z_95 } from './distributions.js';

export interface Interval {
  low: number;
  high: number;
}

/** The 95% Wilson score interval for a rate over n trials. */
export function wilson(rate: number, n: number): Interval {
  if (!(n > 0 && rate >= 0 && rate <= 1))
    throw new RangeError(`No interval for a rate of ${rate} over ${n} trials`);
  const spread = Z_95 ** 2 / n;
  const centre = (rate + spread / 2) / (1 + spread);
  const half = Math.sqrt(spread * rate * (1 - rate) + spread ** 2 / 4) / (1 + spread);
  return { low: rate === 0 ? 0 : centre - half, high: rate === 1 ? 1 : centre + half };
}
