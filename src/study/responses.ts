// The study as arrays, for the models that need every cell.
import { numbersOf, rowsOf } from '../db/read.js';
import type { Responses } from '../difficulty/responses.js';
import { MIN_CLUSTERS } from '../stats/clustered-mean.js';
import type { Solver } from './solvers.js';
import { checkCountable, type Study } from './study.js';

export interface StudiedProblem {
  problem_id: string;
  repo: string | null;
}

/** Numbers the study's problems in the temporary table `numbered`. Sorting by id makes the numbers reproducible. */
export async function numberProblems(study: Study): Promise<StudiedProblem[]> {
  await study.index.run(`CREATE OR REPLACE TEMP TABLE numbered AS
    SELECT problem_id, min(repo) AS problem_repo, (row_number() OVER (ORDER BY problem_id) - 1)::DOUBLE AS problem_number
    FROM ${study.attempts()} WHERE y IS NOT NULL GROUP BY problem_id`);
  return rowsOf<StudiedProblem>(
    study.index,
    'SELECT problem_id, problem_repo AS repo FROM numbered ORDER BY problem_number',
  );
}

/** Numbers the values of an expression in a temporary table, whose columns are TABLE_level and TABLE_number. */
export async function numberLevels(study: Study, sql: string, table: string): Promise<string[]> {
  await study.index.run(`CREATE OR REPLACE TEMP TABLE ${table} AS
    SELECT ${table}_level, (row_number() OVER (ORDER BY ${table}_level) - 1)::DOUBLE AS ${table}_number
    FROM (SELECT DISTINCT ${sql}::VARCHAR AS ${table}_level FROM ${study.attempts({ per: [sql] })} WHERE y IS NOT NULL AND ${sql} IS NOT NULL)`);
  const rows = await rowsOf<{ level: string }>(
    study.index,
    `SELECT ${table}_level AS level FROM ${table} ORDER BY ${table}_number`,
  );
  return rows.map(({ level }) => level);
}

export interface Matrix {
  responses: Responses;
  solvers: Solver[];
  problems: StudiedProblem[];
  /** The solvers with attempts that only an adaptive run has. Their raw rates are biased. */
  adaptive: Set<string>;
}

async function adaptiveSolvers({ index, hasAdaptive }: Study): Promise<Set<string>> {
  const sql = 'SELECT DISTINCT solver FROM study GROUP BY solver, attempt_id HAVING bool_and(is_adaptive)';
  return new Set(
    hasAdaptive ? (await rowsOf<{ solver: string }>(index, sql)).map(({ solver }) => solver) : [],
  );
}

export async function responseMatrix(study: Study): Promise<Matrix> {
  checkCountable(study, 'An item response model');
  const problems = await numberProblems(study);
  const names = await numberLevels(study, 'solver', 'solvers');
  const [problem, solver, trials, successes] = (await numbersOf(
    study.index,
    `SELECT problem_number, solvers_number, count(y)::DOUBLE, sum(y)::DOUBLE
     FROM ${study.attempts()} JOIN numbered USING (problem_id) JOIN solvers ON solvers_level = solver
     WHERE y IS NOT NULL GROUP BY 1, 2 ORDER BY 1, 2`,
  )) as [Float64Array, Float64Array, Float64Array, Float64Array];
  const starts = new Int32Array(problems.length + 1);
  problem.forEach((number, cell) => {
    starts[number + 1] = cell + 1;
  });
  const known = new Map(study.solvers.all.map((one) => [one.solver, one]));
  return {
    responses: {
      solvers: names.length,
      problems: problems.length,
      starts,
      solver: new Int32Array(solver),
      trials,
      successes,
    },
    solvers: names.map((name) => known.get(name) as Solver),
    problems,
    adaptive: await adaptiveSolvers(study),
  };
}

/**
 * Gives each row a cluster number, starting from 0. Clusters are repositories if there are enough, or else problems.
 */
export function clustersOf(
  rows: Iterable<number>,
  problems: readonly StudiedProblem[],
  mayUseRepos = true,
): { by: 'repository' | 'problem'; count: number; cluster: Int32Array } {
  const own = Int32Array.from(rows);
  const repos = new Set<string | null>();
  for (const number of own) repos.add((problems[number] as StudiedProblem).repo);
  const byRepo = mayUseRepos && repos.size >= MIN_CLUSTERS && !repos.has(null);
  const numbers = new Map<unknown, number>();
  const cluster = own.map((number) => {
    const key = byRepo ? problems[number]?.repo : number;
    if (!numbers.has(key)) numbers.set(key, numbers.size);
    return numbers.get(key) as number;
  });
  return { by: byRepo ? 'repository' : 'problem', count: numbers.size, cluster };
}
