// Makes one problem for each given function. A selector chooses the targets, a method edits them, and a job confirms
// the result.
import { isTemporary } from '../../corruptions/rejection.js';
import type { Threshold } from '../../corruptions/shortlist.js';
import { type Candidate, confirmEdits } from './candidates.js';
import type { Method } from './methods/method.js';
import type { PreparedRepo } from './prepared-repo.js';
import type { Select } from './selectors/selector.js';

export interface ProblemPlan {
  select: Select;
  method: Pick<Method, 'edit'>;
  least: Threshold;
  /** How many of a function's selections may be rejected before it is given up. */
  tries: number;
}

/**
 * Each round starts after the previous round has ended, so the result does not depend on which job ends first. A
 * function is left out of the result if none of its selections could be corrupted.
 */
export async function makeInRounds(
  repo: PreparedRepo,
  { select, method, least, tries }: ProblemPlan,
  ids: string[],
  onDone: () => void,
): Promise<Map<string, Candidate>> {
  const results = new Map<string, Candidate>();
  let open = ids.map((id) => ({ id, triesLeft: tries }));
  for (let round = 0; open.length > 0; round++) {
    const selected = open.flatMap((one) => {
      const selection = select(one.id, round);
      return selection ? { ...one, selection } : [];
    });
    const edits = method.edit(
      repo,
      selected.flatMap(({ selection }) => selection.targets),
      least,
    );
    const again = selected.map(async ({ id, triesLeft, selection }) => {
      const own = await Promise.all(edits.splice(0, selection.targets.length));
      const candidate = await confirmEdits(repo, own, least.failing, selection);
      if (candidate.rejection === 'no_partners') return { id, triesLeft };
      results.set(id, candidate);
      if (candidate.rejection !== null && !isTemporary(candidate.rejection) && triesLeft > 1)
        return { id, triesLeft: triesLeft - 1 };
      onDone();
      return [];
    });
    open = (await Promise.all(again)).flat();
  }
  return results;
}
