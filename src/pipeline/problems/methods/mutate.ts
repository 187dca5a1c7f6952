import type { Rejection } from '../../../corruptions/rejection.js';
import {
  blatancyOf,
  faultOf,
  type ScreenedMutant,
  subtlestFirst,
  type Threshold,
} from '../../../corruptions/shortlist.js';
import type { Recipe } from '../recipe.js';
import { confirmed, type Made, targetOf, type Workshop } from '../workshop.js';
import type { Method } from './method.js';

/** Mutants of one function that are tried before looking at how they did. */
const WAVE = 8;
/** After so many, a blatant mutant is taken for want of a subtle one. */
const PATIENCE = 16;
/** The fast path can be wrong, so the runners-up get a whole run if the best fails its own or proves blatant in it. */
const CONFIRMATIONS = 3;
/** Functions in a job. Each job pays for one collection. */
const BATCH = { least: 4, most: 32 };

interface Search {
  id: string;
  tried: ScreenedMutant[];
  /** Why nothing was tried. */
  rejection?: Rejection;
}

async function screenInWaves(
  shop: Workshop,
  recipe: Recipe,
  searches: Search[],
  least: Threshold,
): Promise<void> {
  let open = searches;
  for (let from = 0; from < recipe.maxMutants && open.length > 0; from += WAVE) {
    const to = Math.min(from + WAVE, recipe.maxMutants);
    const results = await shop.executor.run({
      kind: 'screen_mutants',
      ...shop.ids,
      targets: open.map(({ id }) => targetOf(shop, id)),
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
      return result.has_more && (!best || (blatancyOf(best) > 0 && to < PATIENCE));
    });
  }
}

/** The reason of the mutant that came nearest. */
function nearestMiss(tried: ScreenedMutant[], least: Threshold): Rejection {
  const faults = tried.map((mutant) => faultOf(mutant, least));
  const order: Rejection[] = ['one_test_function', 'too_few_failing'];
  return order.find((fault) => faults.includes(fault)) ?? faults[0] ?? 'no_mutants';
}

async function confirmBest(
  shop: Workshop,
  { id, tried, rejection }: Search,
  least: Threshold,
): Promise<Made> {
  let best: Made = { rejection: rejection ?? nearestMiss(tried, least) };
  let toBeat = Number.POSITIVE_INFINITY;
  for (const mutant of subtlestFirst(tried, least).slice(0, CONFIRMATIONS)) {
    if (blatancyOf(mutant) >= toBeat) break;
    const made = await confirmed(shop, id, { method: 'mutate', key: mutant.key }, least.failing);
    if (made.rejection === null) {
      const { outcome, features, parts } = made.candidate;
      const blatancy = blatancyOf({ outcome, ...features, in_traceback: parts[0]?.in_traceback ?? null });
      if (blatancy < toBeat) [best, toBeat] = [made, blatancy];
    } else if (best.rejection !== null) best = made;
  }
  return best;
}

export const mutating = (recipe: Recipe): Method => ({
  isPaid: false,
  async corrupt(shop, ids, least, onDone) {
    const searches = ids.map((id): Search => ({ id, tried: [] }));
    const size = Math.min(BATCH.most, Math.max(BATCH.least, ids.length / shop.executor.capacity().cores));
    const count = Math.ceil(ids.length / size);
    const batches = Array.from({ length: count }, (_, batch) =>
      screenInWaves(
        shop,
        recipe,
        searches.filter((_, at) => at % count === batch),
        least,
      ),
    );
    return Promise.all(
      searches.map(async (search, at) => {
        await batches[at % count];
        const made = await confirmBest(shop, search, least);
        onDone();
        return made;
      }),
    );
  },
});
