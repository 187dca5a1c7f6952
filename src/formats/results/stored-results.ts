// What the workspace already holds of the runs and problems that are being imported.
import { rowsOf, withIndex } from '../../db/read.js';
import type { Workspace } from '../../store/workspace.js';
import { faultIn } from '../tables/grid.js';
import { type Attempt, keyOf } from './attempts.js';

const wordFor = (solved: boolean | null): string =>
  solved === null ? 'an error' : solved ? 'solved' : 'unsolved';

export class StoredResults {
  private constructor(
    private readonly outcomes: Map<string, boolean | null>,
    /** The set of each problem that we made or imported. */
    private readonly sets: Map<string, string>,
    private readonly ownRuns: Set<string>,
  ) {}

  static near(workspace: Workspace, attempts: readonly Attempt[]): Promise<StoredResults> {
    return withIndex(workspace, async (index) => {
      const stored = await rowsOf<Attempt>(
        index,
        `SELECT run, problem_id, mode, sample, solved FROM stored.imported_results WHERE run IN (SELECT unnest(from_json($runs, '["VARCHAR"]')))`,
        { runs: JSON.stringify([...new Set(attempts.map(({ run }) => run))]) },
      );
      const sets = await rowsOf<{ problem_id: string; set_name: string }>(
        index,
        `SELECT problem_id, min(set_name) AS set_name
         FROM (SELECT problem_id, set_name FROM stored.imported_results UNION SELECT problem_id, set_name FROM problems) GROUP BY 1`,
      );
      const runs = await rowsOf<{ run: string }>(index, 'SELECT run FROM runs');
      return new StoredResults(
        new Map(stored.map((attempt) => [keyOf(attempt), attempt.solved])),
        new Map(sets.map(({ problem_id, set_name }) => [problem_id, set_name])),
        new Set(runs.map(({ run }) => run)),
      );
    });
  }

  /** The attempts that are new, and their set. They count as stored for the files that follow. */
  add(
    file: string,
    attempts: Attempt[],
    given: string | undefined,
    stem: string,
  ): { set: string; fresh: Attempt[] } {
    const known = attempts.find(({ problem_id }) => this.sets.has(problem_id));
    const set = given ?? this.sets.get(known?.problem_id ?? '') ?? stem;
    const fresh = attempts.filter((attempt) => {
      const { run, problem_id, solved, line } = attempt;
      if (this.ownRuns.has(run))
        throw faultIn(
          `${file}, line ${line}`,
          `"${run}" is the name of a run that was made here. Pass --run NAME.`,
        );
      const key = keyOf(attempt);
      const earlier = this.outcomes.get(key);
      if (earlier !== undefined && earlier !== solved) {
        throw faultIn(
          `${file}, line ${line}`,
          `"${run}" on ${problem_id} is ${wordFor(solved)} here, and was ${wordFor(earlier)} in an earlier file. If this is another run, pass --run NAME. If it is another benchmark, pass --problem-prefix TEXT.`,
        );
      }
      this.outcomes.set(key, solved);
      if (!this.sets.has(problem_id)) this.sets.set(problem_id, set);
      return earlier === undefined;
    });
    return { set, fresh };
  }
}
