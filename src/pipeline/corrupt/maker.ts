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
import { type RepoMaker, regionMaker } from './regions.js';
import { makeInRounds } from './rounds.js';
import { ConfirmedParts, groupSelector } from './selectors/group.js';
import { oneFunction } from './selectors/selector.js';

type Make = RepoMaker['make'];

export interface ProblemRequest {
  set: Stored<'set'>;
  recipe: Recipe;
  method: Method;
  /** Every function that may be corrupted: the members and the reserve. */
  pool: Member[];
  /** The content of the region problems that the set has under other recipes. */
  taken: ReadonlySet<string>;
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

async function makerIn(prepared: PreparedRepo, request: ProblemRequest): Promise<RepoMaker> {
  const { stage, executor, repo, ids } = prepared;
  const { method, region, minFailing, holdOut, seed } = request.recipe;
  const split = { declared: request.set.hidden_tests ?? [], share: holdOut, seed };
  const withHeldOut = (whole: Candidate): Promise<Candidate> => withSplit(prepared, whole, split, minFailing);
  if (region) return regionMaker(prepared, { region, minFailing, taken: request.taken, withHeldOut });
  // Removals are checked during screening. Other methods skip functions based only on the trace, so we check it here.
  if (method !== 'remove') await checkScreenings(stage, executor, repo, ids.trace_id, []);
  const makeWholes = await makerOfWholes(prepared, request);
  const make: Make = async (functions, onDone) => {
    const wholes = await makeWholes(functions, onDone);
    const advance = startTask(
      stage.onEvent,
      `${repo.name}: hiding tests`,
      holdOut === null ? 0 : wholes.length,
    );
    return Promise.all(wholes.map((whole) => withHeldOut(whole).finally(() => advance())));
  };
  return { make };
}

interface ProblemMaker {
  make(members: Member[], isRefill: boolean): Promise<(CandidateVerdict | undefined)[]>;
  passesOver(member: Member): boolean;
}

/** A repository that fails goes into `failures` once, and its functions get no verdict from then on. */
export function problemMaker(
  stage: Stage,
  executor: Executor,
  request: ProblemRequest,
  failures: RepoFailure[],
): ProblemMaker {
  const makers = new Map<string, RepoMaker>();
  const { lines, scope } = request.recipe.region ?? {};
  const task = lines
    ? `Making regions of ${lines} lines`
    : scope
      ? `Removing each ${scope}`
      : 'Making problems';
  const make: ProblemMaker['make'] = async (members, isRefill) => {
    const verdicts = new Map<Member, CandidateVerdict>();
    const advance = startTask(stage.onEvent, isRefill ? 'Refilling cells' : task, members.length);
    await Promise.all(
      [...groupBy(members, (member) => member.repo_id)].map(async ([id, own]) => {
        const { name } = readRecord(stage.workspace, 'repo', id);
        if (failures.some(({ repo }) => repo === name)) return;
        const ids = own.map((member) => member.function_id);
        const made = await forRepo(stage, failures, name, async () => {
          const maker =
            makers.get(id) ?? (await makerIn(await prepareRepo(stage, executor, own[0] as Member), request));
          makers.set(id, maker);
          return maker.make(ids, () => advance());
        });
        for (const [at, one] of made?.entries() ?? []) verdicts.set(own[at] as Member, verdictOf(one));
      }),
    );
    advance(members.length);
    return members.map((member) => verdicts.get(member));
  };
  return {
    make,
    passesOver: ({ repo_id, function_id }) => makers.get(repo_id)?.passesOver?.(function_id) ?? false,
  };
}
