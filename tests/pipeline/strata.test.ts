import fc from 'fast-check';
import { expect, test } from 'vitest';
import { sum, tally } from '../../src/core/collections.js';
import { sample } from '../../src/pipeline/select/strata.js';

const sampling = { stratify: ['x'], bins: [4], perBin: undefined, maxPerRepo: undefined, seed: 0 };
const unitsOf = (values: (number | string | null)[]) =>
  values.map((value, at) => ({ id: `u${at}`, repo: `r${at % 3}`, values: [value] }));

test('tied values share a quantile bin, and text gets a bin for each value', () => {
  const grid = (values: (number | string)[]) =>
    sample(unitsOf(values), sampling).cells.map((cell) => [cell.stratum, cell.available]);
  expect(grid([0, 0, 0, 0, 1, 2, 3, 4])).toEqual([
    ['x 2 (0 to 0)', 4],
    ['x 3 (1 to 2)', 2],
    ['x 4 (3 to 4)', 2],
  ]);
  expect(grid(['b', 'a', 'b'])).toEqual([
    ['x a', 1],
    ['x b', 2],
  ]);
});

test('a column with few values gets a bin for each, however rare', () => {
  const { cells } = sample(unitsOf([...Array(20).fill(1), 10, 3, 2]), sampling);
  expect(cells.map((cell) => cell.stratum)).toEqual(['x 1', 'x 2', 'x 3', 'x 10']);
});

test('a NULL has no bin, nor has what a division by 0 gives', () => {
  expect(() => sample(unitsOf([1, 2, 'Infinity']), sampling)).toThrow(/WHERE isfinite\(x\)/);
  expect(() => sample(unitsOf([1, null]), sampling)).toThrow(/x is NULL in 1 of 2 rows/);
});

test('caps hold, and the order of the rows does not matter', () => {
  const cap = fc.integer({ min: 1, max: 6 });
  fc.assert(
    fc.property(
      fc.array(fc.nat(9), { minLength: 1, maxLength: 60 }),
      cap,
      cap,
      fc.nat(),
      (values, perBin, maxPerRepo, seed) => {
        const units = unitsOf(values);
        const options = { ...sampling, perBin, maxPerRepo, seed };
        const { chosen, cells } = sample(units, options);
        expect(sample(units.toReversed(), options).chosen).toEqual(chosen);
        expect(Math.max(...cells.map((cell) => cell.selected))).toBeLessThanOrEqual(perBin);
        const perRepo = tally(units.filter(({ id }) => chosen.has(id)).map(({ repo }) => repo));
        expect(Math.max(...Object.values(perRepo))).toBeLessThanOrEqual(maxPerRepo);
        expect(chosen.size).toBeGreaterThan(0);
        expect(sum([...chosen.values()].map(({ weight }) => weight))).toBeCloseTo(
          sum(cells.map((cell) => (cell.selected ? cell.available : 0))),
        );
      },
    ),
    { seed: 1, numRuns: 40 },
  );
});

test('another seed gives another sample', () => {
  const units = unitsOf(Array.from({ length: 100 }, (_, n) => n));
  const [first, second] = [0, 1].map((seed) => sample(units, { ...sampling, perBin: 3, seed }).chosen);
  expect([first.size, second.size]).toEqual([12, 12]);
  expect(first).not.toEqual(second);
});

test('with a cap, a row of a large repository stands for more rows', () => {
  const units = Array.from({ length: 110 }, (_, at) => ({
    id: `u${at}`,
    repo: at < 100 ? 'large' : 'small',
    values: [],
  }));
  const { chosen } = sample(units, { ...sampling, stratify: [], bins: [], maxPerRepo: 5 });
  const weights = units.flatMap(({ id }) => chosen.get(id)?.weight ?? []);
  expect(weights).toEqual([...Array(5).fill(expect.closeTo(20)), ...Array(5).fill(expect.closeTo(2))]);
});
