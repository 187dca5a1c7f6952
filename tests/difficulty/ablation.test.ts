import { expect, test } from 'vitest';
import { simulate } from '../../scripts/bench/studies/simulated.js';
import { FAMILIES } from '../../src/difficulty/features/families.js';
import { ablationSheets } from '../../src/figures/tables/ablation.js';
import { calibrate } from '../../src/index.js';
import { BUILT_IN_COLUMNS } from '../../src/schema/column-names.js';
import { aucDifference, aucEstimate, aucParts } from '../../src/stats/auc-interval.js';
import { clusteredMean } from '../../src/stats/clustered-mean.js';
import { workspaceOf } from '../support/studies.js';

const SOLVED = [0, 0, 1, 0, 1, 0, 1, 1];
const partsOf = (scores: number[], copies = 1) => {
  const repeated = (values: number[]) => values.flatMap((value) => Array<number>(copies).fill(value));
  const successes = repeated(SOLVED);
  const clusters = Int32Array.from(repeated([...SOLVED.keys()]));
  return aucParts(repeated(scores), { trials: successes.map(() => 1), successes }, clusters);
};
const RISING = [1, 2, 3, 4, 5, 6, 7, 8];

test("with one row in each cluster, the standard error is DeLong's, apart from the small-sample factor", () => {
  // The successes lie above 2, 3, 4 and 4 of the 4 failures, and the failures below 4, 4, 3 and 2 of the successes.
  const squares = 2 * [2, 3, 4, 4].reduce((total, count) => total + (count / 4 - 13 / 16) ** 2, 0);
  expect(clusteredMean(partsOf(RISING))).toMatchObject({
    mean: 13 / 16,
    se: expect.closeTo(Math.sqrt((squares / 16) * (8 / 7)), 12),
  });
});

test('more attempts at the same problems do not narrow the interval', () => {
  const { low, high } = aucEstimate(partsOf(RISING));
  expect(aucEstimate(partsOf(RISING, 50))).toMatchObject({
    low: expect.closeTo(low ?? 0, 9),
    high: expect.closeTo(high ?? 0, 9),
  });
});

test('there is no interval if nothing varies, and no AUC without a failure', () => {
  expect(aucEstimate(partsOf(SOLVED))).toEqual({ value: 1, low: null, high: null });
  expect(aucDifference(partsOf(RISING), partsOf(RISING))).toEqual({ value: 0, low: null, high: null });
  expect(aucParts([1, 2], { trials: [1, 1], successes: [1, 1] }, Int32Array.of(0, 1))).toEqual([]);
});

test('each family has a name of its own, which is not that of a column', () => {
  const names = FAMILIES.map(({ name }) => name);
  expect([...new Set(names)].filter((name) => !BUILT_IN_COLUMNS.has(name))).toEqual(names);
});

const shared = workspaceOf(
  [...simulate({ agents: ['a', 'b'], problems: 400, repos: 8 })].map((row, at) => ({
    ...row,
    noise_a: Math.sin(at >> 1),
    noise_b: Math.cos(7 * (at >> 1)),
  })),
);

test('the table agrees with the validation, and tells a useful family from noise', async () => {
  const features = ['function_size, n_corruptions, noise_*'];
  const { ablation = [], validation } = await calibrate({ workspace: await shared, features, ablate: true });
  const rows = Object.fromEntries(ablation.map((row) => [row.features, row]));
  const families = ['function_size', 'n_corruptions', 'noise_*'];
  expect(ablation.map((row) => row.features)).toEqual([
    'ability alone',
    'size alone',
    'all',
    ...['only', 'without'].flatMap((kind) => families.map((name) => `${kind} ${name}`)),
  ]);
  for (const [name, side] of [
    ['all', 'model'],
    ['ability alone', 'baseline'],
  ] as const)
    expect([rows[name]?.auc, rows[name]?.repo_auc]).toEqual(
      validation.map((one) => expect.closeTo(one[side]?.auc ?? 0, 10)),
    );
  expect(rows['size alone']?.columns).toEqual(['code_line_count']);
  expect(rows['only noise_*']?.columns).toEqual(['noise_a', 'noise_b']);
  expect(rows['size alone']?.difference).toBeCloseTo(
    (rows.all?.auc ?? 0) - (rows['size alone']?.auc ?? 0),
    10,
  );
  expect(rows['size alone']?.difference_low).toBeGreaterThan(0);
  expect(rows['size alone']?.repo_gain_low).toBeGreaterThan(0);
  expect(rows['without noise_*']?.difference_low).toBeLessThan(0);
});

test('three repositories give an AUC with no interval, and the table says why', {
  tags: ['slow'],
}, async () => {
  const where = "repo IN ('repo-0', 'repo-1', 'repo-2')";
  const { ablation = [], notices } = await calibrate({ workspace: await shared, where, ablate: true });
  expect(ablation.find(({ features }) => features === 'all')).toMatchObject({
    low: expect.any(Number),
    repo_auc: expect.any(Number),
    repo_low: null,
    repo_gain_low: null,
  });
  expect(ablation.flatMap(({ columns }) => columns)).not.toContain('noise_a');
  expect(ablationSheets(ablation, notices)[1]?.notes.join()).toContain('rest on 3 repositories');
});

test('one repository gives no figures for repositories, and impossible requests are refused', {
  tags: ['slow'],
}, async () => {
  const options = { workspace: await shared, ablate: true };
  const { ablation = [], notices } = await calibrate({ ...options, where: "repo = 'repo-0'" });
  expect(ablationSheets(ablation, notices)).toMatchObject([
    { notes: expect.arrayContaining([expect.stringContaining('there is only one repository')]) },
  ]);
  await expect(calibrate({ ...options, features: ['vector_*'] })).rejects.toThrow('starts with vector_');
  await expect(calibrate({ ...options, features: ['1'] })).rejects.toThrow('no metrics that vary');
});
