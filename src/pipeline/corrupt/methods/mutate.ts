import type { Rejection } from '../../../corruptions/rejection.js';
import {
  faultOf,
  obviousnessOf,
  type ScreenedMutant,
  subtlestFirst,
  type Threshold,
} from '../../../corruptions/shortlist.js';
import type { Target } from '../../../schema/fields.js';
import { type Candidate, confirmEdits } from '../candidates.js';
import type { PreparedRepo } from '../prepared-repo.js';
import type { Recipe } from '../recipe.js';
import type { Method } from './method.js';

/** How many mutants of one function are tried before we look at the results. */
const WAVE = 8;
/** After this many mutants, we accept an obvious mutant if no subtle mutant was found. */
const PATIENCE = 16;
/**
 * How many of the best mutants may get a run of the whole suite. The fast path can be wrong, so we try the next mutant
 * if the full run rejects a mutant or shows that it is obvious.
 */
const CONFIRMATIONS = 3;
/** The number of functions in a job. Every job has to collect the tests once, so small jobs waste time. */
const BATCH = { least: 4, most: 32 };

interface Search {
  target: Target;
  tried: ScreenedMutant[];
  /** Why nothing was tried. */
  rejection?: Rejection;
}

async function screenInWaves(
  prepared: PreparedRepo,
  recipe: Recipe,
  searches: Search[],
  least: Threshold,
): Promise<void> {
  let open = searches;
  for (let from = 0; from < recipe.maxMutants && open.length > 0; from += WAVE) {
    const to = Math.min(from + WAVE, recipe.maxMutants);
    const results = await prepared.executor.run({
      kind: 'screen_mutants',
      ...prepared.ids,
      targets: open.map(({ target }) => target),
      seed: recipe.seed,
      from,
      to,
      min_failing: least.failing,
      is_fast: recipe.isFast,
    });
    open = open.filter((search, at) => {
      const result = results[at] ?? 'invalid';
      if (typeof result === 'string') {
        search.rejection = result;
        return false;
      }
      search.tried.push(...result.mutants);
      const [best] = subtlestFirst(search.tried, least);
      return result.has_more && (!best || (obviousnessOf(best) > 0 && to < PATIENCE));
    });
  }
}

/** The rejection reason of the mutant that was closest to being accepted. */
function nearestMiss(tried: ScreenedMutant[], least: Threshold): Rejection {
  const faults = tried.map((mutant) => faultOf(mutant, least));
  const order: Rejection[] = ['one_test_function', 'too_few_failing'];
  return order.find((fault) => faults.includes(fault)) ?? faults[0] ?? 'no_mutants';
}

async function confirmBest(
  prepared: PreparedRepo,
  { target, tried, rejection }: Search,
  least: Threshold,
): Promise<Candidate> {
  let best: Candidate = { rejection: rejection ?? nearestMiss(tried, least) };
  let toBeat = Number.POSITIVE_INFINITY;
  for (const mutant of subtlestFirst(tried, least).slice(0, CONFIRMATIONS)) {
    if (obviousnessOf(mutant) >= toBeat) break;
    const candidate = await confirmEdits(
      prepared,
      [{ by: 'mutant', target, key: mutant.key }],
      least.failing,
    );
    if (candidate.rejection === null) {
      const { outcome, features, parts } = candidate.problem;
      const obviousness = obviousnessOf({
        outcome,
        is_crash: features.is_crash === true,
        in_traceback: parts[0]?.in_traceback ?? null,
      });
      if (obviousness < toBeat) [best, toBeat] = [candidate, obviousness];
    } else if (best.rejection !== null) best = candidate;
  }
  return best;
}

export const mutating = (recipe: Recipe): Method => ({
  isPaid: false,
  edit(prepared, targets, least) {
    const searches = targets.map((target): Search => ({ target, tried: [] }));
    const size = Math.min(
      BATCH.most,
      Math.max(BATCH.least, targets.length / prepared.executor.capacity().cores),
    );
    const count = Math.ceil(targets.length / size);
    const batches = Array.from({ length: count }, (_, batch) =>
      screenInWaves(
        prepared,
        recipe,
        searches.filter((_, at) => at % count === batch),
        least,
      ),
    );
    return searches.map(async (search, at) => {
      await batches[at % count];
      return confirmBest(prepared, search, least);
    });
  },
});
