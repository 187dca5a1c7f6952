// Makes the region problems of one size in one repository, so that no two of them mostly overlap.
import { hashBytes } from '../../core/hash.js';
import { counted } from '../../core/wording.js';
import type { Problem } from '../../schema/subjects.js';
import { notify } from '../stage.js';
import { type Candidate, confirmEdits } from './candidates.js';
import type { PreparedRepo } from './prepared-repo.js';
import type { Region } from './recipe.js';
import { isTooSmall, mostlyOverlap, regionSelector, type SelectedRegion } from './selectors/region.js';

export interface RepoMaker {
  /** One candidate for each function. */
  make(ids: string[], onDone: () => void): Promise<Candidate[]>;
  /** True if the function is not worth trying as a refill. */
  passesOver?(id: string): boolean;
}

export interface RegionRequest {
  region: Region;
  minFailing: number;
  /** The `contentKey` of each region problem that the set has under another recipe. */
  taken: ReadonlySet<string>;
  withHeldOut(whole: Candidate): Promise<Candidate>;
}

/** Two problems with the same key give an agent the same files, even if they grew from different functions. */
export const contentKey = ({ environment_id, edits, shown_tests }: Problem): string =>
  hashBytes(JSON.stringify([environment_id, edits, shown_tests]));

export async function regionMaker(repo: PreparedRepo, request: RegionRequest): Promise<RepoMaker> {
  const { region, minFailing, taken, withHeldOut } = request;
  const { select, repoLines } = await regionSelector(repo, region);
  if (isTooSmall(repoLines, region))
    notify(
      repo.stage,
      `${repo.repo.name} has only ${counted(repoLines, 'line')} of code in its functions, so it gives no region of ${region.lines} lines. "corrupt --scope package" removes all of them.`,
    );
  const tried = new Map<SelectedRegion, Candidate>();

  const confirm = async (selected: SelectedRegion): Promise<Candidate> => {
    const edits = selected.targets.map((target) => ({ by: 'removal', target }) as const);
    const made = await withHeldOut(await confirmEdits(repo, edits, minFailing, selected));
    return made.rejection === null && taken.has(contentKey(made.problem))
      ? { ...made, rejection: 'duplicate' }
      : made;
  };
  const knownVerdict = (selected: SelectedRegion): Candidate | undefined => {
    const close = [...tried].filter(([other]) => mostlyOverlap(selected, other));
    if (close.some(([, { rejection }]) => rejection === null)) return { rejection: 'overlaps' };
    const isSame = ({ units }: SelectedRegion): boolean =>
      units.size === selected.units.size && [...units].every((unit) => selected.units.has(unit));
    return close.find(([other]) => isSame(other))?.[1];
  };

  return {
    // A region waits until the earlier regions that it overlaps are decided. So the result does not depend on which job
    // ends first, and a rejected region does not keep another one out.
    async make(ids, onDone) {
      const results = new Map<string, Candidate>();
      const open = new Map(ids.map((id) => [id, select(id)]));
      const decide = (id: string, candidate: Candidate): void => {
        results.set(id, candidate);
        open.delete(id);
        onDone();
      };
      while (open.size > 0) {
        const wave: [string, SelectedRegion][] = [];
        for (const [id, selected] of open) {
          if (typeof selected === 'string') {
            decide(id, { rejection: selected });
            continue;
          }
          const known = knownVerdict(selected);
          if (known) decide(id, known);
          else if (!wave.some(([, other]) => mostlyOverlap(selected, other))) wave.push([id, selected]);
        }
        await Promise.all(wave.map(async ([id, selected]) => decide(id, await confirm(selected))));
        for (const [id, selected] of wave) tried.set(selected, results.get(id) as Candidate);
      }
      return ids.map((id) => results.get(id) as Candidate);
    },
    // Rejected regions count too. Otherwise every function of an untested module would cost a run of the suite.
    passesOver(id) {
      const selected = select(id);
      return (
        typeof selected === 'string' || [...tried.keys()].some((other) => mostlyOverlap(selected, other))
      );
    },
  };
}
