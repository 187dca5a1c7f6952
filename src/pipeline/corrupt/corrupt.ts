import { flagOf } from '../../core/checks.js';
import { groupBy, tally } from '../../core/collections.js';
import { InputError } from '../../core/errors.js';
import { shellWord } from '../../core/wording.js';
import { isTemporary } from '../../corruptions/rejection.js';
import { readRows } from '../../db/read.js';
import type { Stored } from '../../schema/subjects.js';
import { type QueueOptions, type SandboxOptions, withTestPool } from '../executors.js';
import { reserveOf } from '../select/exclusion.js';
import { namedSet, noProblemsIn } from '../select/sets.js';
import { type RepoFailure, runStage, type Stage, type StageOptions } from '../stage.js';
import {
  currentDataset,
  type Dataset,
  type DatasetHeader,
  hasSameSettings,
  publishDataset,
} from './datasets.js';
import { problemMaker } from './maker.js';
import { LLM_OPTIONS, type LlmOptions, writing } from './methods/llm.js';
import type { Method } from './methods/method.js';
import { mutating } from './methods/mutate.js';
import { removing } from './methods/remove.js';
import { reverting } from './methods/revert.js';
import { type Recipe, type RecipeOptions, recipeOf, settingsOf } from './recipe.js';
import { fillCells } from './refill.js';
import { checkFillable, checkFilled } from './selectors/group.js';

export interface CorruptOptions
  extends StageOptions,
    SandboxOptions,
    QueueOptions,
    RecipeOptions,
    LlmOptions {
  /** A set of functions. */
  set: string;
}

export interface CorruptResult {
  set: string;
  method: string;
  n_corruptions: number;
  min_failing: number;
  /** The functions that were tried, refills included. */
  functions: number;
  refills: number;
  problems: number;
  /** All problems in the set, including those made with other methods or other values of --multi. */
  problems_in_set: number;
  /** How many functions gave no problem, by reason. */
  rejected: Record<string, number>;
  /** The final grid. `selected` is the number of functions that `select` chose for the cell. */
  cells: { stratum: string | null; bins: string[]; selected: number; tried: number; problems: number }[];
  /**
   * For `llm`: the cost in US dollars of all tries for this result, earlier tries included. Null if a price is unknown.
   */
  cost?: number | null;
  /** For `llm`: the latest cause of a `model_error`. */
  last_error?: string | null;
  failures: RepoFailure[];
}

const METHODS: Record<Recipe['method'], (recipe: Recipe, options: CorruptOptions) => Method> = {
  remove: removing,
  mutate: mutating,
  revert: reverting,
  llm: writing,
};

async function summaryOf(
  stage: Stage,
  set: Stored<'set'>,
  { method, n_corruptions = 1, min_failing, entries }: Dataset,
  failures: RepoFailure[],
): Promise<CorruptResult> {
  const rejections = entries.flatMap((entry) => entry.rejection ?? []);
  const selected = groupBy(set.members, (member) => member.stratum);
  const tried = groupBy(entries, (entry) => entry.stratum);
  const [total] = await readRows<{ problems: number }>(
    stage.workspace,
    'SELECT problems FROM sets WHERE set_name = $set',
    { set: set.name },
  );
  return {
    set: set.name,
    method,
    n_corruptions,
    min_failing,
    functions: entries.length,
    refills: entries.filter((entry) => entry.is_refill).length,
    problems: entries.length - rejections.length,
    problems_in_set: total?.problems ?? 0,
    rejected: tally(rejections),
    cells: (set.refill?.cells ?? []).map((cell) => ({
      ...cell,
      selected: selected.get(cell.stratum)?.length ?? 0,
      tried: tried.get(cell.stratum)?.length ?? 0,
      problems: tried.get(cell.stratum)?.filter((entry) => entry.rejection === null).length ?? 0,
    })),
    failures,
  };
}

export function corrupt(options: CorruptOptions): Promise<CorruptResult> {
  return runStage(options, async (stage) => {
    const { workspace } = stage;
    const recipe = recipeOf(options);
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
    const pool = [...members, ...reserve];
    if (recipe.grouping) await checkFillable(stage, set.name, pool, recipe.grouping);
    const header: DatasetHeader = {
      set_name: set.name,
      method: recipe.method,
      n_corruptions: recipe.grouping?.size ?? 1,
      relation: recipe.grouping?.relation ?? null,
      min_failing: recipe.minFailing,
      settings: { ...settingsOf(recipe), ...method.settings },
    };
    // If a repository or a model fails during this command, we keep its results from the previous command.
    const previous = currentDataset(workspace, header);
    const kept = previous && hasSameSettings(previous, header) ? previous.entries : [];
    const before = new Map(kept.map((entry) => [entry.function_id, entry]));
    const failures: RepoFailure[] = [];
    const entries = await withTestPool(stage, { ...options, runsModelCode: method.isPaid }, (executor) => {
      const make = problemMaker(stage, executor, { set, recipe, method, pool }, failures);
      const strata = {
        members,
        reserve,
        maxPerRepo: set.refill?.max_per_repo ?? null,
        looksAhead: !method.isPaid,
      };
      return fillCells(strata, async (batch, isRefill) => {
        const verdicts = await make(batch, isRefill);
        return batch.map(({ function_id }, at) => {
          const verdict = verdicts[at] ?? {
            problem_id: null,
            rejection: 'repo_failed',
            is_confirmed: false,
          };
          return isTemporary(verdict.rejection) ? (before.get(function_id) ?? verdict) : verdict;
        });
      });
    });
    if (recipe.grouping) checkFilled(set.name, entries, recipe.grouping);
    await publishDataset(workspace, { ...header, entries });
    return { ...(await summaryOf(stage, set, { ...header, entries }, failures)), ...method.report?.() };
  });
}
