import { expect, test } from 'vitest';
import { coverage, IGNORING_REPOS, TRIALS } from '../../scripts/bench/studies/coverage.js';

test.each(Object.entries(TRIALS))('%s covers about 95 in 100', (_name, trial) => {
  const share = coverage(trial, 600);
  expect(share).toBeGreaterThan(0.915);
  expect(share).toBeLessThan(0.99);
});

test('an interval that ignores repositories does not', () => {
  expect(coverage(IGNORING_REPOS, 600)).toBeLessThan(0.8);
});
