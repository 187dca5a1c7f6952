// Selects a group of functions for one problem. The first is in the set, and its partners come from the set's query.
import { groupBy } from '../../../core/collections.js';
import { InputError } from '../../../core/errors.js';
import { counted } from '../../../core/wording.js';
import { findGroup, type Grouping } from '../../../corruptions/neighbourhoods.js';
import { isTemporary } from '../../../corruptions/rejection.js';
import { openCallGraph } from '../../../pytest/evidence.js';
import type { DatasetEntry } from '../../../schema/dataset.js';
import type { Target } from '../../../schema/fields.js';
import type { Member } from '../../../schema/set.js';
import type { Stage } from '../../stage.js';
import { type Candidate, confirmEdits } from '../candidates.js';
import type { Method } from '../methods/method.js';
import { type PreparedRepo, targetOf } from '../prepared-repo.js';
import type { Select } from './selector.js';

/** The maximum number of groups that are tried for one function. */
const ROUNDS = 12;
/** A partner whose corruption is known to fail tests is used this many times before we try a new partner. */
const REUSES = 2;

/** Throws if no group can be formed. This reads only the call graph, so it fails before anything is run or stored. */
export async function checkFillable(
  stage: Stage,
  set: string,
  pool: Member[],
  grouping: Grouping,
): Promise<void> {
  for (const [analysis, members] of groupBy(pool, (member) => member.analysis_id)) {
    if (members.length < grouping.size) continue;
    const graph = await openCallGraph(stage.workspace, analysis);
    const ids = members.map((member) => member.function_id);
    if (ids.some((id, at) => findGroup(graph, grouping, id, ids.slice(at + 1)))) return;
  }
  const isRelated = grouping.relation === 'related';
  throw new InputError(
    `--multi ${grouping.size} cannot be filled: the query of "${set}" gave no ${grouping.size} functions of one repository that are all ` +
      `${isRelated ? 'within' : 'more than'} ${counted(grouping.maxDistance, 'call-graph hop')} ${isRelated ? 'of' : 'from'} each other. ` +
      `Lower --multi, ${isRelated ? 'raise' : 'lower'} --max-distance, or select more functions.`,
  );
}

/** Throws if the call graph allowed a group, but too few of the functions failed a test when they were corrupted. */
export function checkFilled(set: string, entries: DatasetEntry[], { size }: Grouping): void {
  const reasons = entries.map(({ rejection }) => rejection);
  if (reasons.some((reason) => reason === null || isTemporary(reason)) || !reasons.includes('no_partners'))
    return;
  throw new InputError(
    `--multi ${size} cannot be filled: the query of "${set}" gave no ${size} functions at the right distance that each fail a test when broken. ` +
      'The set was not changed. Lower --multi, or select more functions that are covered by tests.',
  );
}

const nameOf = (group: string[]): string => group.toSorted().join();

/**
 * Every corruption in a group must fail a test, so each function is first corrupted alone. The result is reused for all
 * groups that include the function.
 */
export class ConfirmedParts implements Pick<Method, 'edit'> {
  readonly known = new Map<string, Candidate>();

  constructor(
    private readonly method: Method,
    private readonly minFailing: number,
  ) {}

  isSound = (id: string): boolean => this.known.get(id)?.rejection === null;

  /** A temporary failure does not exclude a partner. Otherwise an outage would change which groups are formed. */
  mayBeSound = (id: string): boolean => {
    const rejection = this.known.get(id)?.rejection ?? null;
    return rejection === null || isTemporary(rejection);
  };

  /**
   * We prefer a corruption that fails `minFailing` tests alone. For a free method, one failing test is also accepted.
   */
  async confirm(repo: PreparedRepo, ids: string[]): Promise<void> {
    let missing = [...new Set(ids)].filter((id) => !this.known.has(id));
    for (const failing of new Set([this.minFailing, this.method.isPaid ? this.minFailing : 1])) {
      const edits = this.method.edit(
        repo,
        missing.map((id) => targetOf(repo, id)),
        { failing, testFunctions: 1 },
      );
      const parts = await Promise.all(edits.map(async (edit) => confirmEdits(repo, [await edit], failing)));
      for (const [at, id] of missing.entries()) this.known.set(id, parts[at] as Candidate);
      missing = missing.filter((id) => this.known.get(id)?.rejection === 'too_few_failing');
    }
  }

  edit(repo: PreparedRepo, targets: Target[]): Promise<Candidate>[] {
    const ids = targets.map(({ function_id }) => function_id);
    const confirming = this.confirm(repo, ids);
    return ids.map(async (id): Promise<Candidate> => {
      await confirming;
      return this.mayBeSound(id) ? (this.known.get(id) as Candidate) : { rejection: 'no_partners' };
    });
  }
}

/** The selector prefers partners that are known to fail tests and have been used least. It never repeats a group. */
export async function groupSelector(
  repo: PreparedRepo,
  grouping: Grouping,
  pool: string[],
  parts: ConfirmedParts,
): Promise<Select> {
  const graph = await openCallGraph(repo.stage.workspace, repo.analysis);
  const given = new Set<string>();
  const uses = new Map<string, number>();
  return (first, round) => {
    if (round >= ROUNDS) return undefined;
    const cost = (id: string): number =>
      parts.isSound(id) ? (uses.get(id) ?? 0) : REUSES + round * round - 0.5;
    const at = pool.indexOf(first);
    const partners = [...pool.slice(at + 1), ...pool.slice(0, at)]
      .filter(parts.mayBeSound)
      .sort((a, b) => cost(a) - cost(b));
    const group = findGroup(graph, grouping, first, partners, (found) => !given.has(nameOf(found)));
    if (!group) return undefined;
    given.add(nameOf(group));
    for (const id of group.slice(1)) uses.set(id, (uses.get(id) ?? 0) + 1);
    return { targets: group.map((id) => targetOf(repo, id)), relation: grouping.relation };
  };
}
