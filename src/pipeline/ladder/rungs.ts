import type { RecipeOptions } from '../corrupt/recipe.js';

export type RungSettings = Pick<RecipeOptions, 'scope' | 'holdOut' | 'dropPrivate'> & { lines?: number };

/** The rungs from the easiest, each with its options for `corrupt`. The number in a name makes the names sort in order. */
export const RUNGS: Record<string, RungSettings> = {
  '1-function': {},
  '2-small': { lines: 200, holdOut: 0.5 },
  '3-large': { lines: 800, holdOut: 0.8, dropPrivate: true },
  '4-package': { scope: 'package', holdOut: 1, dropPrivate: true },
};
