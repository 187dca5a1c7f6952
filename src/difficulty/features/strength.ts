// How strictly the tests check a problem's functions. It takes many test runs, so only `corrupt --test-strength`
// measures it.
import type { Family } from './family.js';

const columns = {
  test_strength: [
    'DOUBLE',
    'The share of a sample of mutants of the original functions that the graded tests kill, from 0 to 1. NULL until "corrupt --test-strength" measures it, or if the functions have no mutants',
  ],
  test_strength_mutants: [
    'INTEGER',
    'The number of mutants in the sample for test_strength. NULL until it is measured',
  ],
} as const;

export const strength = {
  name: 'strength',
  columns,
  notInModels: ['test_strength_mutants'],
} satisfies Family<typeof columns>;
