import { expect, test } from 'vitest';
import { wilson } from '../../src/stats/wilson.js';

test('366 of 500 gives the known interval', () => {
  const { low, high } = wilson(366 / 500, 500);
  expect(low).toBeCloseTo(0.691516, 6);
  expect(high).toBeCloseTo(0.768946, 6);
});

test('none and all reach the ends, and no trials have no interval', () => {
  expect(wilson(0, 10)).toEqual({ low: 0, high: expect.closeTo(0.277533, 6) });
  expect(wilson(1, 10)).toEqual({ low: expect.closeTo(0.722467, 6), high: 1 });
  expect(() => wilson(0, 0)).toThrow(RangeError);
});
