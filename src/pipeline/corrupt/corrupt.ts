import { flagOf } from '../../core/checks.js';
import { InputError } from '../../core/errors.js';
import { shellWord } from '../../core/wording.js';
import { readRows } from '../../db/read.js';
import { recipeKey } from '../../schema/dataset.js';
import { type QueueOptions, type SandboxOptions, withTestPool } from '../executors.js';
import { reserveOf } from '../select/exclusion.js';
import { namedSet, noProblemsIn } from '../select/sets.js';
import { type RepoFailure, runStage, type Stage, type StageOptions } from '../stage.js';
import type { Dataset } from './datasets.js';
import { makeDataset } from './make-dataset.js';
import { LLM_OPTIONS, type LlmOptions, writing } from './methods/llm.js';
import type { Method } from './methods/method.js';
import { mutating } from './methods/mutate.js';
import { removing } from './methods/remove.js';
import { reverting } from './methods/revert.js';
import { type Recipe, type RecipeOptions, recipeOf, recipesOf, settingsOf } from './recipe.js';
import { checkFillable } from './selectors/group.js';
import { type CorruptResult, summaryOf } from './summary.js';
import { measureStrength } from './test-strength.js';

export type { CorruptResult };

export interface CorruptOptions
  extends StageOptions,
    SandboxOptions,
    QueueOptions,
    RecipeOptions,
    LlmOptions {
  /** A set of functions. With `testStrength`, it may be a set of problems. */
  set: string;
  /**
   * Measures `test_strength` for every problem of the set. If the set has problems, and no other option says how to
   * make problems, it only measures.
   */
  testStrength?: boolean | undefined;
}

const METHODS: Record<Recipe['method'], (recipe: Recipe, options: CorruptOptions) => Method> = {
  remove: removing,
  mutate: mutating,
  revert: reverting,
  llm: writing,
};

/** The options that say which problems to make. The type makes sure that none is left out. */
const MAKING = Object.keys({
  method: true,
  minFailing: true,
  multi: true,
  maxDistance: true,
  unrelated: true,
  lines: true,
  scope: true,
  dropPrivate: true,
  holdOut: true,
  maxMutants: true,
  seed: true,
} satisfies Record<Exclude<keyof RecipeOptions, 'screen'>, true>) as (keyof RecipeOptions)[];

/**
 * --test-strength alone must not add the default removals to a set that has problems, or replace the problems.
 * But if a repository failed while those removals were made, the same command tries it again.
 */
async function onlyMeasures({ workspace }: Stage, options: CorruptOptions): Promise<boolean> {
  if (!options.testStrength || MAKING.some((name) => options[name] !== undefined)) return false;
  const usual = recipeOf({});
  const [row] = await readRows<{ is_made: boolean }>(
    workspace,
    `SELECT EXISTS (FROM stored.set_problems WHERE set_name = $set) AND NOT EXISTS (
       FROM stored.current_entries WHERE set_name = $set AND rejection = 'repo_failed'
         AND recipe = $recipe AND min_failing = $least AND settings = $settings
     ) AS is_made`,
    {
      set: options.set,
      recipe: recipeKey({ method: usual.method, n_corruptions: 1, relation: null }),
      least: usual.minFailing,
      settings: JSON.stringify(settingsOf(usual)),
    },
  );
  return row?.is_made ?? false;
}

export function corrupt(options: CorruptOptions): Promise<CorruptResult> {
  return runStage(options, async (stage) => {
    const { workspace } = stage;
    const recipes = recipesOf(options);
    const [recipe] = recipes;
    const set = namedSet(workspace, options.set);
    if (set.holds === 'tasks') throw new InputError(noProblemsIn(set));
    const isMade = await onlyMeasures(stage, options);
    if (set.holds === 'problems' && !isMade) {
      throw new InputError(
        `The set "${set.name}" holds problems that are already made. Evaluate them: breakpoint eval ${shellWord(set.name)} --agent SPEC${options.testStrength ? '\nTo measure them, give --test-strength without the flags that make problems.' : ''}`,
      );
    }
    const idle = LLM_OPTIONS.find((name) => options[name] !== undefined);
    if (idle && recipe.method !== 'llm')
      throw new InputError(
        `${flagOf(idle)} applies only when a model writes the bugs. Add --method llm, or leave out the flag.`,
      );
    const method = METHODS[recipe.method](recipe, options);
    const { members } = set;
    const reserve = await reserveOf(workspace, set);
    if (recipe.grouping) await checkFillable(stage, set.name, [...members, ...reserve], recipe.grouping);
    const failures: RepoFailure[] = [];
    const datasets: Dataset[] = [];
    const test_strength = await withTestPool(
      stage,
      { ...options, runsModelCode: method.isPaid },
      async (executor) => {
        for (const one of isMade ? [] : recipes)
          datasets.unshift(
            await makeDataset(stage, executor, { set, recipe: one, method, members, reserve }, failures),
          );
        if (!options.testStrength) return undefined;
        return measureStrength(stage, executor, { set: set.name, isFast: recipe.isFast }, failures);
      },
    );
    const summary = await summaryOf(stage, set, datasets, failures);
    return { ...summary, ...method.report?.(), ...(test_strength && { test_strength }) };
  });
}
