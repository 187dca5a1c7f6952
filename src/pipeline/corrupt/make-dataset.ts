// Makes and stores a set's problems for one recipe.
import { pick } from '../../core/collections.js';
import { isTemporary } from '../../corruptions/rejection.js';
import type { Executor } from '../../jobs/executor.js';
import { recipeKey } from '../../schema/dataset.js';
import type { Member } from '../../schema/set.js';
import type { Stored } from '../../schema/subjects.js';
import { readRecord } from '../../store/records.js';
import { revisionsOf } from '../../store/revisions.js';
import type { RepoFailure, Stage } from '../stage.js';
import {
  currentDataset,
  type Dataset,
  type DatasetHeader,
  hasSameSettings,
  publishDataset,
} from './datasets.js';
import { problemMaker } from './maker.js';
import type { Method } from './methods/method.js';
import { type Recipe, regionSettingsOf, settingsOf } from './recipe.js';
import { fillCells } from './refill.js';
import { contentKey } from './regions.js';
import { checkFilled } from './selectors/group.js';

export interface DatasetRequest {
  set: Stored<'set'>;
  recipe: Recipe;
  method: Method;
  members: Member[];
  reserve: Member[];
  /** The rung of a ladder that the dataset fills. */
  rung?: string;
}

function headerOf({ set, recipe, method, rung }: DatasetRequest): DatasetHeader {
  const { region, grouping } = recipe;
  const selector = rung === undefined ? region && regionSettingsOf(recipe) : { rung };
  return {
    set_name: set.name,
    method: recipe.method,
    ...(!region && { n_corruptions: grouping?.size ?? 1 }),
    relation: region ? 'region' : (grouping?.relation ?? null),
    ...(selector && { selector }),
    min_failing: recipe.minFailing,
    settings: { ...settingsOf(recipe), ...method.settings },
  };
}

/** The set's current datasets of regions, other than this one. The largest regions come first. */
function otherRegions({ workspace }: Stage, header: DatasetHeader): Dataset[] {
  const regions = revisionsOf(workspace, 'dataset').filter(
    (one) => one.set_name === header.set_name && one.relation === 'region',
  );
  return [...new Map(regions.map((one) => [recipeKey(one), one]))]
    .filter(([key]) => key !== recipeKey(header))
    .sort(
      ([a, one], [b, other]) =>
        Number(other.settings.lines ?? 0) - Number(one.settings.lines ?? 0) || (a < b ? -1 : 1),
    )
    .map(([, one]) => currentDataset(workspace, one) as Dataset);
}

/**
 * The functions that this dataset tried before come first, so that a repeated command changes nothing. Next come those
 * that gave a region of another size, so that the sizes share their functions.
 */
function orderOf(pool: Member[], before: Iterable<string>, others: Dataset[]): Member[] {
  const shared = others
    .filter(({ settings }) => settings.lines)
    .flatMap(({ entries }) => entries.flatMap((entry) => (entry.rejection ? [] : entry.function_id)));
  const byId = new Map(pool.map((member) => [member.function_id, member]));
  return [...new Set([...before, ...shared, ...byId.keys()])].flatMap((id) => byId.get(id) ?? []);
}

export async function makeDataset(
  stage: Stage,
  executor: Executor,
  request: DatasetRequest,
  failures: RepoFailure[],
): Promise<Dataset> {
  const { workspace } = stage;
  const { set, recipe, method, members, reserve } = request;
  const header = headerOf(request);
  // If a repository or a model fails during this command, we keep its results from the previous command.
  const previous = currentDataset(workspace, header);
  const kept = previous && hasSameSettings(previous, header) ? previous.entries : [];
  const before = new Map(kept.map((entry) => [entry.function_id, entry]));
  const pool = [...members, ...reserve];
  const others = header.selector ? otherRegions(stage, header) : [];
  const taken = new Set(
    others
      .flatMap(({ entries }) => entries.flatMap((entry) => entry.problem_id ?? []))
      .map((id) => contentKey(readRecord(workspace, 'candidate', id))),
  );
  const { make, passesOver } = problemMaker(stage, executor, { set, recipe, method, pool, taken }, failures);
  const strata = {
    members,
    reserve,
    maxPerRepo: set.refill?.max_per_repo ?? null,
    // A region that is made and then dropped would keep its neighbours out.
    looksAhead: !method.isPaid && !recipe.region,
    passesOver,
    ...(header.selector && { order: orderOf(pool, before.keys(), others) }),
  };
  const entries = await fillCells(strata, async (batch, isRefill) => {
    const verdicts = await make(batch, isRefill);
    return batch.map(({ function_id }, at) => {
      const verdict = verdicts[at] ?? { problem_id: null, rejection: 'repo_failed', is_confirmed: false };
      const earlier = isTemporary(verdict.rejection) && before.get(function_id);
      return earlier ? pick(earlier, 'problem_id', 'rejection', 'is_confirmed') : verdict;
    });
  });
  if (recipe.grouping) checkFilled(set.name, entries, recipe.grouping);
  const dataset = { ...header, entries };
  await publishDataset(workspace, dataset);
  return dataset;
}
