// The flags of `corrupt`, checked, with their defaults.
import { checkChoice, checkWhole } from '../../core/checks.js';
import { InputError } from '../../core/errors.js';
import type { Grouping } from '../../corruptions/neighbourhoods.js';

export interface RecipeOptions {
  /** `remove` (the default) makes the body `pass`, `mutate` makes one small change, `revert` puts back the function's
   * previous version, and `llm` has a model write a bug. */
  method?: 'remove' | 'mutate' | 'revert' | 'llm' | undefined;
  /** The minimum number of tests that a problem must fail. Default 5 for removals, else 2. */
  minFailing?: number | undefined;
  /** Functions to break at once. Default 1. */
  multi?: number | undefined;
  /** The maximum distance in the call graph between any two of those functions. Default 4. */
  maxDistance?: number | undefined;
  /** For a control group: every pair of those functions must be further apart than `maxDistance`. */
  unrelated?: boolean | undefined;
  /** Removes a region of about this many lines of code around each function. Several sizes give nested regions. */
  lines?: number | number[] | undefined;
  /** Removes every body in each function's file, or in its whole repository. */
  scope?: 'module' | 'package' | undefined;
  /** Deletes the private helpers that only the region uses. */
  dropPrivate?: boolean | undefined;
  /** The share of a problem's failing test functions to hide from the agent, between 0 and 1. */
  holdOut?: number | undefined;
  /** The most mutants to try for one function. Default 40. */
  maxMutants?: number | undefined;
  /** Default 0. */
  seed?: number | undefined;
  /** If false, every candidate gets a run of the whole suite, instead of first being filtered by the fast path. */
  screen?: boolean | undefined;
}

/** It has either `lines` or `scope`. */
export interface Region {
  lines?: number;
  scope?: NonNullable<RecipeOptions['scope']>;
  dropsPrivate: boolean;
}

export interface Recipe {
  method: NonNullable<RecipeOptions['method']>;
  minFailing: number;
  /** Undefined for one corruption. */
  grouping: Grouping | undefined;
  region?: Region;
  holdOut: number | null;
  maxMutants: number;
  seed: number;
  isFast: boolean;
}

function groupingOf({ multi, maxDistance, unrelated }: RecipeOptions): Grouping | undefined {
  const size = checkWhole(multi, '--multi') ?? 1;
  const hops = checkWhole(maxDistance, '--max-distance') ?? 4;
  if (size > 1) return { size, maxDistance: hops, relation: unrelated ? 'unrelated' : 'related' };
  // A script that loops over values of --multi may pass these flags with --multi 1, so that is allowed.
  if (multi === undefined && (unrelated || maxDistance !== undefined))
    throw new InputError(
      '--max-distance and --unrelated apply only to problems with several corruptions. Add --multi, such as --multi 2.',
    );
  return undefined;
}

const MOST_SIZES = 20;

/** The largest comes first, because fewer functions give a large region, and the smaller sizes can then follow its choice. */
function regionsOf({ lines, scope, dropPrivate: dropsPrivate = false }: RecipeOptions): Region[] {
  if (lines !== undefined && scope !== undefined)
    throw new InputError(
      '--lines and --scope are two ways to choose a region. Run corrupt once with each of them.',
    );
  if (scope !== undefined)
    return [{ scope: checkChoice(scope, '--scope', ['module', 'package']), dropsPrivate }];
  if (lines === undefined && dropsPrivate)
    throw new InputError(
      '--drop-private applies only to a region. Add --lines or --scope, such as --lines 200.',
    );
  if (lines === undefined) return [];
  const sizes = [...new Set([lines].flat())].map((size) => checkWhole(size, '--lines'));
  if (sizes.length === 0 || sizes.length > MOST_SIZES)
    throw new InputError(
      `--lines takes 1 to ${MOST_SIZES} sizes, such as 50,200,800, and not ${sizes.length}.`,
    );
  return sizes.sort((a, b) => b - a).map((size) => ({ lines: size, dropsPrivate }));
}

/** One recipe for each size of region, or a single recipe if no region is asked for. */
export function recipesOf(options: RecipeOptions): [Recipe, ...Recipe[]] {
  const recipe = recipeOf(options);
  const [first, ...others] = regionsOf(options).map((region) => ({ ...recipe, region }));
  if (!first) return [recipe];
  const flag = options.scope ? '--scope' : '--lines';
  if (recipe.method !== 'remove')
    throw new InputError(`${flag} applies only to removals. Use --method remove, or leave out the flag.`);
  if (recipe.grouping)
    throw new InputError(`${flag} and --multi are two ways to choose several functions. Give one of them.`);
  return [first, ...others];
}

export function recipeOf(options: RecipeOptions): Recipe {
  const method = checkChoice(options.method ?? 'remove', '--method', ['remove', 'mutate', 'revert', 'llm']);
  const { holdOut = 0 } = options;
  if (!(holdOut >= 0 && holdOut <= 1))
    throw new InputError(`--hold-out must be from 0 to 1, such as 0.5, not ${holdOut}.`);
  if (options.maxMutants !== undefined && method !== 'mutate')
    throw new InputError(
      '--max-mutants applies only to mutants. Add --method mutate, or leave out the flag.',
    );
  return {
    method,
    minFailing: checkWhole(options.minFailing, '--min-failing') ?? (method === 'remove' ? 5 : 2),
    grouping: groupingOf(options),
    holdOut: holdOut || null,
    maxMutants: checkWhole(options.maxMutants, '--max-mutants') ?? 40,
    seed: checkWhole(options.seed, '--seed', 0) ?? 0,
    isFast: options.screen ?? true,
  };
}

/** A set keeps the regions of each combination of these settings side by side. */
export const regionSettingsOf = ({ region, holdOut }: Recipe): Record<string, number | string> => ({
  ...(region?.lines && { lines: region.lines }),
  ...(region?.scope && { scope: region.scope }),
  ...(region?.dropsPrivate && { drop_private: 1 }),
  ...(holdOut !== null && { hold_out: holdOut }),
});

/** The stored form of the settings that affect the problems, other than the method, --multi and --min-failing. */
export function settingsOf(recipe: Recipe): Record<string, number | string> {
  const { method, grouping, maxMutants, seed, isFast } = recipe;
  return {
    seed,
    ...(method === 'mutate' && { max_mutants: maxMutants }),
    ...(method === 'mutate' && !isFast && { no_screen: 1 }),
    ...(grouping && { max_distance: grouping.maxDistance }),
    ...regionSettingsOf(recipe),
  };
}
