// Selects several functions: one of the set, with partners from the rows of its query.
import { groupBy } from '../../../core/collections.js';
import { InputError } from '../../../core/errors.js';
import { counted } from '../../../core/wording.js';
import { openCallGraph } from '../../../corruptions/evidence.js';
import { findGroup, type Grouping } from '../../../corruptions/neighbourhoods.js';
import { isTemporary } from '../../../corruptions/rejection.js';
import type { DatasetEntry } from '../../../schema/dataset.js';
import type { Target } from '../../../schema/fields.js';
import type { Member } from '../../../schema/set.js';
import type { Stage } from '../../stage.js';
import { type Candidate, confirmEdits } from '../candidates.js';
import type { Method } from '../methods/method.js';
import { type PreparedRepo, targetOf } from '../prepared-repo.js';
import type { Select } from './selector.js';

/** The groups that one function may try in all. */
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
    const graph = await openCallGraph(stage.workspace, analysis);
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
export function checkFilled(set: string, entries: DatasetEntry[], { size }: Grouping): void {
  const reasons = entries.map(({ rejection }) => rejection);
  if (reasons.some((reason) => reason === null || isTemporary(reason)) || !reasons.includes('no_partners'))
    return;
  throw new InputError(
    `--multi ${size} cannot be filled: the query of "${set}" gave no ${size} functions at the right distance that each fail a test when broken. ` +
      'The set is as it was. Lower --multi, or select more functions that tests run.',
  );
}

const nameOf = (group: string[]): string => group.toSorted().join();

/** Every part of a group must matter, so each function is first broken alone. That is done once, for all its groups. */
export class ConfirmedParts implements Pick<Method, 'edit'> {
  readonly known = new Map<string, Candidate>();

  constructor(
    private readonly method: Method,
    private readonly minFailing: number,
  ) {}

  isSound = (id: string): boolean => this.known.get(id)?.rejection === null;

  /** An outage must not hand a function other partners than it gets on a good day. */
  mayBeSound = (id: string): boolean => {
    const rejection = this.known.get(id)?.rejection ?? null;
    return rejection === null || isTemporary(rejection);
  };

  /** A part that is a problem alone is best. One failing test is enough for it to matter. */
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

/** It prefers partners that are known to break and have been used least. No group is given twice. */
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
