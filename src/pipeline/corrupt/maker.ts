// Turns a set's functions into problems with one recipe, in all of the set's repositories.
import { groupBy } from '../../core/collections.js';
import { startTask } from '../../core/progress.js';
import { seededOrder } from '../../core/random.js';
import type { Executor } from '../../jobs/executor.js';
import type { Member } from '../../schema/set.js';
import type { Stored } from '../../schema/subjects.js';
import { readRecord } from '../../store/records.js';
import { checkScreenings } from '../screen/screening.js';
import { forRepo, type RepoFailure, type Stage } from '../stage.js';
import { type Candidate, type CandidateVerdict, verdictOf, withSplit } from './candidates.js';
import type { Method } from './methods/method.js';
import { type PreparedRepo, prepareRepo, targetOf } from './prepared-repo.js';
import type { Recipe } from './recipe.js';
import { makeInRounds } from './rounds.js';
import { ConfirmedParts, groupSelector } from './selectors/group.js';
import { oneFunction } from './selectors/selector.js';

type Make = (ids: string[], onDone: () => void) => Promise<Candidate[]>;

export interface ProblemRequest {
  set: Stored<'set'>;
  recipe: Recipe;
  method: Method;
  /** Every function that may be corrupted: the members and the reserve. */
  pool: Member[];
}

/** How many rejected groups we allow for one function before giving up on it. */
const COMBINATIONS = 3;

async function makerOfWholes(repo: PreparedRepo, { recipe, method, pool }: ProblemRequest): Promise<Make> {
  const { grouping, holdOut, seed } = recipe;
  const least = { failing: recipe.minFailing, testFunctions: holdOut === null || holdOut === 1 ? 1 : 2 };
  if (!grouping) {
    const plan = { select: (id: string) => oneFunction(targetOf(repo, id)), method, least, tries: 1 };
    return async (ids, onDone) => {
      const made = await makeInRounds(repo, plan, ids, onDone);
      return ids.map((id) => made.get(id) as Candidate);
    };
  }
  const own = pool.filter(({ repo_id }) => repo_id === repo.ids.repo_id).map((member) => member.function_id);
  const parts = new ConfirmedParts(method, least.failing);
  const select = await groupSelector(repo, grouping, seededOrder(own, seed, String), parts);
  return async (ids, onDone) => {
    await parts.confirm(repo, ids);
    const sound = seededOrder(ids.filter(parts.isSound), seed, String);
    const plan = { select, method: parts, least, tries: COMBINATIONS };
    const made = await makeInRounds(repo, plan, sound, onDone);
    return ids.map((id) =>
      parts.isSound(id) ? (made.get(id) ?? { rejection: 'no_partners' }) : (parts.known.get(id) as Candidate),
    );
  };
}

async function makerIn(prepared: PreparedRepo, request: ProblemRequest): Promise<Make> {
  const { stage, executor, repo, ids } = prepared;
  const { method, holdOut, seed } = request.recipe;
  // Removals are checked during screening. Other methods skip functions based only on the trace, so we check it here.
  if (method !== 'remove') await checkScreenings(stage, executor, repo, ids.trace_id, []);
  const make = await makerOfWholes(prepared, request);
  const split = { declared: request.set.hidden_tests ?? [], share: holdOut, seed };
  return async (functions, onDone) => {
    const wholes = await make(functions, onDone);
    const advance = startTask(
      stage.onEvent,
      `${repo.name}: hiding tests`,
      holdOut === null ? 0 : wholes.length,
    );
    return Promise.all(wholes.map((whole) => withSplit(prepared, whole, split).finally(() => advance())));
  };
}

/** A repository that fails goes into `failures` once, and its functions get no verdict from then on. */
export function problemMaker(
  stage: Stage,
  executor: Executor,
  request: ProblemRequest,
  failures: RepoFailure[],
): (members: Member[], isRefill: boolean) => Promise<(CandidateVerdict | undefined)[]> {
  const makers = new Map<string, Make | 'failed'>();
  return async (members, isRefill) => {
    const verdicts = new Map<Member, CandidateVerdict>();
    const advance = startTask(
      stage.onEvent,
      isRefill ? 'Refilling cells' : 'Making problems',
      members.length,
    );
    await Promise.all(
      [...groupBy(members, (member) => member.repo_id)].map(async ([id, own]) => {
        const known = makers.get(id);
        if (known === 'failed') return;
        const { name } = readRecord(stage.workspace, 'repo', id);
        const ids = own.map((member) => member.function_id);
        const made = await forRepo(stage, failures, name, async () => {
          const make =
            known ?? (await makerIn(await prepareRepo(stage, executor, own[0] as Member), request));
          makers.set(id, make);
          return make(ids, () => advance());
        });
        if (!made) makers.set(id, 'failed');
        for (const [at, one] of made?.entries() ?? []) verdicts.set(own[at] as Member, verdictOf(one));
      }),
    );
    advance(members.length);
    return members.map((member) => verdicts.get(member));
  };
}
