// Lists the small edits to try, starting with the edit that is most likely to repair the bug.
import { groupBy, sum } from '../../core/collections.js';
import { hashBytes } from '../../core/hash.js';
import { listMutants, type Mutant } from '../../python/mutate/mutants.js';
import type { Tree } from '../../repos/tree.js';
import type { Suspect } from './suspects.js';

export interface TrialEdit {
  /** Identifies the edit. The same change to the same function always has the same key. */
  key: string;
  suspect: Suspect;
  mutant: Mutant;
}

const MOST_SUSPECTS = 50;
/** Removing code rarely repairs a bug. */
const REMOVAL_WEIGHT = 0.1;

/** Within a function, the weight of a kind of edit does not depend on the number of places where it applies. */
function weigh(mutants: Mutant[]): { mutant: Mutant; weight: number }[] {
  const weighted = [...groupBy(mutants, ({ mutator }) => mutator)].flatMap(([name, same]) =>
    same.map((mutant) => ({
      mutant,
      weight: (name.startsWith('dropped') ? REMOVAL_WEIGHT : 1) / same.length,
    })),
  );
  const total = sum(weighted.map(({ weight }) => weight));
  return weighted.map(({ mutant, weight }) => ({ mutant, weight: weight / total }));
}

/** A factor between 0.5 and 1.5. It breaks ties, and makes the samples of one problem differ. */
const jitter = (seed: number, key: string): number =>
  0.5 + Number.parseInt(hashBytes(`${seed}\n${key}`).slice(0, 8), 16) / 2 ** 32;

export async function rankEdits(tree: Tree, suspects: Suspect[], seed: number): Promise<TrialEdit[]> {
  const edits: (TrialEdit & { chance: number })[] = [];
  // Work on one file at a time, because the most recent parse is cached.
  for (const [path, inFile] of groupBy(suspects.slice(0, MOST_SUSPECTS), (suspect) => suspect.path)) {
    const source = tree.read(path);
    for (const suspect of inFile) {
      for (const { mutant, weight } of weigh(await listMutants(source, suspect))) {
        const key = JSON.stringify([path, suspect.qualname, suspect.ordinal, mutant.key]);
        edits.push({ key, suspect, mutant, chance: suspect.share * weight * jitter(seed, key) });
      }
    }
  }
  return edits.sort((a, b) => b.chance - a.chance);
}
