// What the workspace already holds of the runs and problems that are being imported.
import { rowsOf, withIndex } from '../../db/read.js';
import type { Workspace } from '../../store/workspace.js';
import { faultIn } from '../files/fault.js';
import { type Attempt, keyOf } from './attempts.js';

const wordFor = (solved: boolean | null): string =>
  solved === null ? 'an error' : solved ? 'solved' : 'unsolved';

interface Outcome {
  solved: boolean | null;
  set_name: string;
}

export class StoredResults {
  private constructor(
    private readonly outcomes: Map<string, Outcome>,
    /** The problems of each set that we made or imported. */
    private readonly sets: Map<string, Set<string>>,
    private readonly ownRuns: Set<string>,
  ) {}

  static near(workspace: Workspace, attempts: readonly Attempt[]): Promise<StoredResults> {
    return withIndex(workspace, async (index) => {
      const stored = await rowsOf<Attempt & Outcome>(
        index,
        `SELECT run, problem_id, mode, sample, solved, set_name FROM stored.imported_results WHERE run IN (SELECT unnest(from_json($runs, '["VARCHAR"]')))`,
        { runs: JSON.stringify([...new Set(attempts.map(({ run }) => run))]) },
      );
      const sets = await rowsOf<{ set_name: string; ids: string[] }>(
        index,
        `SELECT set_name, list(problem_id) AS ids
         FROM (SELECT problem_id, set_name FROM stored.imported_results UNION SELECT problem_id, set_name FROM problems)
         GROUP BY 1 ORDER BY count(*), 1`,
      );
      const runs = await rowsOf<{ run: string }>(index, 'SELECT run FROM runs');
      return new StoredResults(
        new Map(stored.map((attempt) => [keyOf(attempt), attempt])),
        new Map(sets.map(({ set_name, ids }) => [set_name, new Set(ids)])),
        new Set(runs.map(({ run }) => run)),
      );
    });
  }

  /** The set that has the most of these problems, if that is at least half. Benchmarks overlap, so a few say nothing. */
  private holderOf(ids: string[]): string | undefined {
    const shares = [...this.sets].map(([name, own]) => ({
      name,
      count: ids.filter((id) => own.has(id)).length,
    }));
    const [best] = shares.sort((a, b) => b.count - a.count);
    return best && 2 * best.count >= ids.length ? best.name : undefined;
  }

  /** The attempts that are new, and their set. They count as stored for the files that follow. */
  add(
    file: string,
    attempts: Attempt[],
    given: string | undefined,
    stem: string,
  ): { set: string; fresh: Attempt[] } {
    const ids = [...new Set(attempts.map(({ problem_id }) => problem_id))];
    const set = given ?? this.holderOf(ids) ?? stem;
    this.sets.set(set, new Set([...(this.sets.get(set) ?? []), ...ids]));
    let otherSet: string | undefined;
    const fresh = attempts.filter((attempt) => {
      const { run, problem_id, solved, line } = attempt;
      if (this.ownRuns.has(run))
        throw faultIn(
          `${file}, line ${line}`,
          `"${run}" is the name of a run that was made here. Pass --run NAME.`,
        );
      const key = keyOf(attempt);
      const earlier = this.outcomes.get(key);
      if (earlier !== undefined && earlier.solved !== solved) {
        throw faultIn(
          `${file}, line ${line}`,
          `"${run}" on ${problem_id} is ${wordFor(solved)} here, and was ${wordFor(earlier.solved)} in an earlier file. If this is another run, pass --run NAME. If it is another benchmark, pass --problem-prefix TEXT.`,
        );
      }
      if (earlier === undefined) this.outcomes.set(key, { solved, set_name: set });
      else if (earlier.set_name !== set) otherSet = earlier.set_name;
      return earlier === undefined;
    });
    // The set would lack those attempts, and its rates would silently rest on the others.
    if (otherSet !== undefined && (given !== undefined || fresh.length > 0))
      throw faultIn(
        file,
        `some of its attempts are already in the set "${otherSet}". Pass --run NAME to store them in "${set}" too.`,
      );
    return { set, fresh };
  }
}
