// Several runs or agents, side by side on the problems that all of them tried. Attempts are matched as in pairs.ts.
import { groupBy } from '../core/collections.js';
import { InputError } from '../core/errors.js';
import { counted, shellWord, someNames } from '../core/wording.js';
import { sqlString } from '../db/connection.js';
import { rowsOf } from '../db/read.js';
import { MIN_PAIRS } from '../stats/paired.js';
import { CENSUS, checkSide, type SideCensus, sideColumns } from './pairs.js';
import { resolveName } from './solvers.js';
import type { Study } from './study.js';

/** The number of tests grows with the square of this. */
export const MAX_RANKED = 500;

export interface Entrant extends Omit<SideCensus, 'modes'> {
  name: string;
  solvers: string[];
}

/** One agent's matched attempts. The lists have one item for each common problem, in the same order for every agent. */
export interface CommonResults {
  name: string;
  solved: number[];
  samples: number[];
  repos: (string | null)[];
  flagged: number | null;
  cost: number | null;
  /** Graded attempts at the common problems that were not matched. */
  unused: number;
}

/**
 * Copies the attempts into the temporary table `entrants`. Without names, each configuration of each agent takes part.
 * As when two agents are compared, an agent's modes are not separate entrants.
 */
export async function openEntrants(study: Study, names: readonly string[] | undefined): Promise<Entrant[]> {
  const select = (name: string, from: string): string =>
    `SELECT ${name} AS entrant, solver, ${sideColumns(study)} FROM ${from}`;
  const parts = names
    ? [...groupBy(names, (name) => resolveName(study.solvers.all, name).column)].map(([column, own]) =>
        select(
          column,
          `${study.attempts({ per: [column], checks: true })} WHERE ${column} IN (${own.map(sqlString).join(', ')})`,
        ),
      )
    : [select(study.solvers.sql(['mode']), `${study.attempts()} WHERE NOT is_check`)];
  await study.index.run(`CREATE OR REPLACE TEMP TABLE entrants AS ${parts.join(' UNION ALL ')}`);
  const found = await rowsOf<Entrant>(
    study.index,
    `SELECT entrant AS name, list(DISTINCT solver ORDER BY solver) AS solvers, ${CENSUS} FROM entrants GROUP BY 1 ORDER BY 1`,
  );
  for (const name of names ?? [])
    checkSide(name, found.find((one) => one.name === name) ?? { problems: 0, configurations: [] });
  return found;
}

/** Tells the user how to rank without these entrants. */
export function howToLeaveOut(entrants: readonly Entrant[], isNamed: boolean): string {
  if (isNamed) return `leave out ${someNames(entrants.map(({ name }) => name))}`;
  const condition = `solver NOT IN (${entrants.flatMap(({ solvers }) => solvers.map(sqlString)).join(', ')})`;
  return `add --where ${/["$`\\!]/.test(condition) ? shellWord(condition) : `"${condition}"`}`;
}

/** Finds a group that shares enough problems. It starts from the entrant whose problems are the most widely shared. */
async function tooFewError(
  { index }: Study,
  entrants: readonly Entrant[],
  common: number,
  isNamed: boolean,
): Promise<InputError> {
  const tried = await rowsOf<{ name: string; cells: [problem: string, mode: string][] }>(
    index,
    `SELECT entrant AS name, list([problem_id, paired_mode]) AS cells FROM placed WHERE place = 1
     GROUP BY 1 ORDER BY count(DISTINCT problem_id) FILTER (sharers > 1) >= ${MIN_PAIRS} DESC, sum(sharers) DESC, 1`,
  );
  const kept = new Set<string>();
  let shared: Set<string> | undefined;
  for (const { name, cells } of tried) {
    const left = cells.filter((cell) => shared?.has(cell.join('\n')) ?? true);
    if (new Set(left.map(([problem]) => problem)).size < MIN_PAIRS) continue;
    shared = new Set(left.map((cell) => cell.join('\n')));
    kept.add(name);
  }
  const others = entrants.filter(({ name }) => !kept.has(name));
  const next =
    kept.size < 2
      ? 'Run them on the same set, with enough problems.'
      : `To rank the ${kept.size} that share enough problems, ${howToLeaveOut(others, isNamed)}`;
  return new InputError(
    `The ${entrants.length} agents have ${counted(common, 'graded problem')} in common, and a ranking needs at least ${MIN_PAIRS}. ${next}`,
  );
}

/** Every entrant uses the same number of samples on each problem. Call `openEntrants` first. */
export async function commonResults(
  study: Study,
  entrants: readonly Entrant[],
  isNamed: boolean,
): Promise<{ results: CommonResults[]; byMode: boolean }> {
  const { index } = study;
  const several =
    'SELECT 1 FROM entrants GROUP BY entrant, problem_id HAVING count(DISTINCT mode) > 1 LIMIT 1';
  const byMode = (await rowsOf(index, several)).length > 0;
  await index.run(`CREATE OR REPLACE TEMP TABLE placed AS
    SELECT *, count(*) OVER (PARTITION BY problem_id, paired_mode, place) AS sharers, min(repo) OVER (PARTITION BY problem_id) AS known_repo FROM (
      SELECT entrant, problem_id, repo, y, cost, safety_flags, is_imported, ${byMode ? "coalesce(mode, '')" : "''"} AS paired_mode,
        row_number() OVER (PARTITION BY entrant, problem_id, paired_mode ORDER BY sample, run) AS place
      FROM entrants WHERE y IS NOT NULL)`);
  const matched = `sharers = ${entrants.length}`;
  const results = await rowsOf<CommonResults>(
    index,
    `SELECT entrant AS name, list(solved ORDER BY problem_id) AS solved, list(samples ORDER BY problem_id) AS samples,
       list(repo ORDER BY problem_id) AS repos, sum(flagged)::DOUBLE AS flagged, sum(unused)::DOUBLE AS unused,
       CASE WHEN sum(priced) = sum(samples) THEN sum(cost) END AS cost
     FROM (
       SELECT entrant, problem_id, min(known_repo) AS repo, (count(*) FILTER (${matched}))::DOUBLE AS samples, count(*) - samples AS unused,
         (sum(y) FILTER (${matched}))::DOUBLE AS solved, sum(cost) FILTER (${matched}) AS cost, count(cost) FILTER (${matched}) AS priced,
         CASE WHEN NOT bool_and(is_imported) THEN count(safety_flags) FILTER (${matched} AND y = 1) END AS flagged
       FROM placed GROUP BY 1, 2 HAVING samples > 0
     ) GROUP BY 1 ORDER BY 1`,
  );
  const common = results[0]?.samples.length ?? 0;
  if (common < MIN_PAIRS) throw await tooFewError(study, entrants, common, isNamed);
  return { results, byMode };
}

/** The number of problems on which at least one entrant has a grade. Call `openEntrants` first. */
export async function gradedProblems({ index }: Study): Promise<number> {
  const [row] = await rowsOf<{ n: number }>(
    index,
    'SELECT count(DISTINCT problem_id) AS n FROM entrants WHERE y IS NOT NULL',
  );
  return row?.n ?? 0;
}
