// Turns any of a set's functions into problems by one recipe, across its repositories.
import { groupBy } from '../../core/collections.js';
import { startTask } from '../../core/progress.js';
import type { Member, Stored } from '../../core/records.js';
import { CallGraph } from '../../corruptions/call-graph.js';
import type { Executor } from '../../jobs/executor.js';
import { readRecord } from '../../store/records.js';
import { checkScreenings } from '../screening.js';
import { forRepo, type RepoFailure, type Stage } from '../stage.js';
import { GroupMaker } from './groups.js';
import type { Method } from './methods/method.js';
import type { Recipe } from './recipe.js';
import type { Verdict } from './refill.js';
import { concealed, type Made, openWorkshop, verdictOf, type Workshop } from './workshop.js';

type Make = (ids: string[], onDone: () => void) => Promise<Made[]>;

export interface Order {
  set: Stored<'set'>;
  recipe: Recipe;
  method: Method;
  /** Every function that may be corrupted: the members and the reserve. */
  pool: Member[];
}

async function makerIn(shop: Workshop, { set, recipe, method, pool }: Order): Promise<Make> {
  // Removals are screened, and checked then. The other methods go by the trace alone to pass over a function.
  if (recipe.method !== 'remove')
    await checkScreenings(shop.stage, shop.executor, shop.repo, shop.ids.trace_id, []);
  const { grouping, holdOut, seed } = recipe;
  const least = { failing: recipe.minFailing, testFunctions: holdOut === null ? 1 : 2 };
  const own = pool.filter(({ repo_id }) => repo_id === shop.repo.id).map((member) => member.function_id);
  const groups =
    grouping &&
    new GroupMaker(
      shop,
      await CallGraph.open(shop.stage.workspace, shop.analysis),
      method,
      { ...recipe, grouping },
      own,
    );
  return async (ids, onDone) => {
    const made = await (groups ? groups.make(ids, onDone) : method.corrupt(shop, ids, least, onDone));
    const total = holdOut === null ? 0 : made.length;
    const advance = startTask(shop.stage.onEvent, `${shop.repo.name}: hiding tests`, total);
    const hiding = { declared: set.hidden_tests ?? [], share: holdOut, seed };
    return Promise.all(made.map((one) => concealed(shop, one, hiding).finally(() => advance())));
  };
}

/** A repository that fails goes into `failures` once, and its functions get no verdict from then on. */
export function problemMaker(
  stage: Stage,
  executor: Executor,
  order: Order,
  failures: RepoFailure[],
): (members: Member[], isRefill: boolean) => Promise<(Verdict | undefined)[]> {
  const makers = new Map<string, Make | 'failed'>();
  return async (members, isRefill) => {
    const verdicts = new Map<Member, Verdict>();
    const advance = startTask(
      stage.onEvent,
      isRefill ? 'Refilling cells' : 'Making problems',
      members.length,
    );
    await Promise.all(
      [...groupBy(members, (member) => member.repo_id)].map(async ([id, own]) => {
        const known = makers.get(id);
        if (known === 'failed') return;
        const made = await forRepo(
          stage,
          failures,
          readRecord(stage.workspace, 'repo', id).name,
          async () => {
            const make =
              known ?? (await makerIn(await openWorkshop(stage, executor, own[0] as Member), order));
            makers.set(id, make);
            return make(
              own.map((member) => member.function_id),
              () => advance(),
            );
          },
        );
        if (!made) makers.set(id, 'failed');
        for (const [at, one] of made?.entries() ?? []) verdicts.set(own[at] as Member, verdictOf(one));
      }),
    );
    advance(members.length);
    return members.map((member) => verdicts.get(member));
  };
}
