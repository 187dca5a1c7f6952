// Problems with several corruptions: each function of the set, with partners from the rows of its query.
import { groupBy } from '../../core/collections.js';
import { InputError } from '../../core/errors.js';
import { seededOrder } from '../../core/random.js';
import type { Member, Problem } from '../../core/records.js';
import { counted } from '../../core/wording.js';
import { CallGraph } from '../../corruptions/call-graph.js';
import { findGroup, type Grouping } from '../../corruptions/neighbourhoods.js';
import { isTemporary } from '../../corruptions/rejection.js';
import type { Stage } from '../stage.js';
import type { Method } from './methods/method.js';
import type { Recipe } from './recipe.js';
import type { Entry } from './refill.js';
import { judged, type Made, type Workshop } from './workshop.js';

/** Combinations that one function may fail in, and groups that it may try in all. */
const COMBINATIONS = 3;
const ROUNDS = 12;
/** A partner that is known to break serves this often before an untried one is brought in. */
const REUSES = 2;

/** Looks at the call graph alone, so that nothing has been run or stored when it refuses. */
export async function checkFillable(
  stage: Stage,
  set: string,
  pool: Member[],
  grouping: Grouping,
): Promise<void> {
  for (const [analysis, members] of groupBy(pool, (member) => member.analysis_id)) {
    if (members.length < grouping.size) continue;
    const graph = await CallGraph.open(stage.workspace, analysis);
    const ids = members.map((member) => member.function_id);
    if (ids.some((id, at) => findGroup(graph, grouping, id, ids.slice(at + 1)))) return;
  }
  const isRelated = grouping.relation === 'related';
  throw new InputError(
    `--multi ${grouping.size} cannot be filled: the query of "${set}" gave no ${grouping.size} functions of one repository that all lie ` +
      `${isRelated ? 'within' : 'more than'} ${counted(grouping.maxDistance, 'call-graph hop')} ${isRelated ? 'of' : 'from'} each other. ` +
      `Lower --multi, ${isRelated ? 'raise' : 'lower'} --max-distance, or select more functions.`,
  );
}

/** The call graph had room for a group, but too few of the functions in it could be broken. */
export function checkFilled(set: string, entries: Entry[], { size }: Grouping): void {
  const reasons = entries.map(({ rejection }) => rejection);
  if (reasons.some((reason) => reason === null || isTemporary(reason)) || !reasons.includes('no_partners'))
    return;
  throw new InputError(
    `--multi ${size} cannot be filled: the query of "${set}" gave no ${size} functions at the right distance that each fail a test when broken. ` +
      'The set is as it was. Lower --multi, or select more functions that tests run.',
  );
}

const nameOf = (group: string[]): string => group.toSorted().join();

/** Plans each round from the results of the last, so the groups do not depend on which job ends first. */
export class GroupMaker {
  private readonly parts = new Map<string, Made>();
  private readonly planned = new Set<string>();
  private readonly uses = new Map<string, number>();

  constructor(
    private readonly shop: Workshop,
    private readonly graph: CallGraph,
    private readonly method: Method,
    private readonly recipe: Recipe & { grouping: Grouping },
    private readonly pool: string[],
  ) {
    this.pool = seededOrder(pool, recipe.seed, String);
  }

  async make(ids: string[], onDone: () => void): Promise<Made[]> {
    await this.makeParts(ids);
    const results = new Map(
      ids.map((id): [string, Made] => [
        id,
        this.isSound(id) ? { rejection: 'no_partners' } : this.partOf(id),
      ]),
    );
    const failures = new Map<string, number>();
    let open = seededOrder(
      ids.filter((id) => this.isSound(id)),
      this.recipe.seed,
      String,
    );
    for (let round = 0; round < ROUNDS && open.length > 0; round++) {
      const groups = open.map((id) => this.plan(id, round)).filter((group) => group !== undefined);
      await this.makeParts(groups.flat());
      const again = await Promise.all(
        groups.map(async (group) => {
          const [id] = group;
          // An outage must not hand the function other partners than it gets on a good day.
          const outage = group.map((part) => this.partOf(part)).find((part) => isTemporary(part.rejection));
          if (!outage && !group.every((part) => this.isSound(part))) return [id];
          const made = outage ?? (await this.combine(group));
          results.set(id, made);
          failures.set(id, (failures.get(id) ?? 0) + 1);
          if (!outage && made.rejection !== null && failures.get(id) !== COMBINATIONS) return [id];
          onDone();
          return [];
        }),
      );
      open = again.flat();
    }
    return [...results.values()];
  }

  private partOf(id: string): Made {
    return this.parts.get(id) as Made;
  }

  private isSound(id: string): boolean {
    return this.parts.get(id)?.rejection === null;
  }

  /** A part that is a problem alone is best. One failing test is enough for it to matter. */
  private async makeParts(ids: string[]): Promise<void> {
    let missing = [...new Set(ids)].filter((id) => !this.parts.has(id));
    for (const failing of new Set([
      this.recipe.minFailing,
      this.method.isPaid ? this.recipe.minFailing : 1,
    ])) {
      const made = await this.method.corrupt(this.shop, missing, { failing, testFunctions: 1 }, () => {});
      for (const [at, id] of missing.entries()) this.parts.set(id, made[at] as Made);
      missing = missing.filter((id) => this.partOf(id).rejection === 'too_few_failing');
    }
  }

  private plan(first: string, round: number): [string, ...string[]] | undefined {
    const cost = (id: string): number =>
      this.isSound(id) ? (this.uses.get(id) ?? 0) : REUSES + round * round - 0.5;
    const isUsable = (id: string): boolean => {
      const rejection = this.parts.get(id)?.rejection ?? null;
      return rejection === null || isTemporary(rejection);
    };
    const at = this.pool.indexOf(first);
    const partners = [...this.pool.slice(at + 1), ...this.pool.slice(0, at)]
      .filter(isUsable)
      .sort((a, b) => cost(a) - cost(b));
    const group = findGroup(
      this.graph,
      this.recipe.grouping,
      first,
      partners,
      (found) => !this.planned.has(nameOf(found)),
    );
    if (!group) return undefined;
    this.planned.add(nameOf(group));
    for (const id of group.slice(1)) this.uses.set(id, (this.uses.get(id) ?? 0) + 1);
    return [first, ...group.slice(1)];
  }

  private async combine([first, ...others]: [string, ...string[]]): Promise<Made> {
    const idOf = (id: string): string => (this.partOf(id).candidate as Problem).id;
    const { relation } = this.recipe.grouping;
    const made = await this.shop.executor.run({
      kind: 'combine',
      ...this.shop.ids,
      parts: [idOf(first), ...others.map(idOf)],
      relation,
    });
    return judged(made, this.recipe.minFailing);
  }
}
