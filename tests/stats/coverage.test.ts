import { expect, test } from 'vitest';
import { coverage, IGNORING_REPOS, SEPARATED, TRIALS } from '../../scripts/bench/studies/coverage.js';
import { weightedTrial } from '../../scripts/bench/studies/weighted.js';

test.each(Object.entries(TRIALS))('%s covers about 95 in 100', (name, trial) => {
  const share = coverage(trial, 600);
  expect(share).toBeGreaterThan(0.915);
  // With about two failures in a study, an interval cannot be exact, and it must err on the wide side.
  expect(share).toBeLessThan(name.includes('near 95%') ? 0.998 : 0.99);
});

test('the bracket of separated outcomes covers at least 95 in 100', () => {
  expect(coverage(SEPARATED, 200)).toBeGreaterThan(0.95);
});

test('an interval that ignores repositories does not', () => {
  expect(coverage(IGNORING_REPOS, 600)).toBeLessThan(0.8);
});

test('nor does one that ignores the weights', () => {
  expect(coverage(weightedTrial({ perCell: 25, isPlain: true }), 100)).toBeLessThan(0.5);
});
