import { flagOf } from '../../core/checks.js';
import { InputError } from '../../core/errors.js';
import { shellWord } from '../../core/wording.js';
import { type QueueOptions, type SandboxOptions, withTestPool } from '../executors.js';
import { reserveOf } from '../select/exclusion.js';
import { namedSet, noProblemsIn } from '../select/sets.js';
import { type RepoFailure, runStage, type StageOptions } from '../stage.js';
import type { Dataset } from './datasets.js';
import { makeDataset } from './make-dataset.js';
import { LLM_OPTIONS, type LlmOptions, writing } from './methods/llm.js';
import type { Method } from './methods/method.js';
import { mutating } from './methods/mutate.js';
import { removing } from './methods/remove.js';
import { reverting } from './methods/revert.js';
import { type Recipe, type RecipeOptions, recipesOf } from './recipe.js';
import { checkFillable } from './selectors/group.js';
import { type CorruptResult, summaryOf } from './summary.js';

export type { CorruptResult };

export interface CorruptOptions
  extends StageOptions,
    SandboxOptions,
    QueueOptions,
    RecipeOptions,
    LlmOptions {
  /** A set of functions. */
  set: string;
}

const METHODS: Record<Recipe['method'], (recipe: Recipe, options: CorruptOptions) => Method> = {
  remove: removing,
  mutate: mutating,
  revert: reverting,
  llm: writing,
};

export function corrupt(options: CorruptOptions): Promise<CorruptResult> {
  return runStage(options, async (stage) => {
    const { workspace } = stage;
    const recipes = recipesOf(options);
    const [recipe] = recipes;
    const set = namedSet(workspace, options.set);
    if (set.holds === 'tasks') throw new InputError(noProblemsIn(set));
    if (set.holds === 'problems') {
      throw new InputError(
        `The set "${set.name}" holds problems that are already made. Evaluate them: breakpoint eval ${shellWord(set.name)} --agent SPEC`,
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
    await withTestPool(stage, { ...options, runsModelCode: method.isPaid }, async (executor) => {
      for (const one of recipes)
        datasets.unshift(
          await makeDataset(stage, executor, { set, recipe: one, method, members, reserve }, failures),
        );
    });
    return { ...(await summaryOf(stage, set, datasets, failures)), ...method.report?.() };
  });
}
