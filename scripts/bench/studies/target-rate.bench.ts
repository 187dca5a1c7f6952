// How near `select --target-solve-rate` comes on real repositories that the calibration never saw, beside random
// selection. The agent is `search`. Nothing is timed, and a second run resumes. Argument: jobs at once.
import { packagePath } from '../../../src/core/package.js';
import {
  add,
  calibrate,
  corrupt,
  evaluate,
  InputError,
  type SelectOptions,
  select,
  sql,
} from '../../../src/index.js';
import { checkNone, printTable } from '../engine/setup.js';

/** Their suites are quick. Each side has its most functions from one repository. */
const SIDES = {
  training: {
    cap: 45,
    packages: ['itsdangerous==2.2.0', 'schedule==1.2.2', 'schema==0.7.7', 'tinydb==4.8.2', 'w3lib==2.3.1'],
  },
  'held-out': {
    cap: 100,
    packages: ['toolz==1.1.0', 'voluptuous==0.15.2', 'pluggy==1.5.0', 'wsproto==1.2.0'],
  },
};
const TARGETS = [0.2, 0.5, 0.8];
const COUNT = 100;
const AGENT = { agent: 'search', mode: 'targeted', testBudget: 32 } as const;

const workspace = packagePath('.cache', 'bench', 'target-rate');

async function makeMutants(set: keyof typeof SIDES, jobs: number | undefined): Promise<void> {
  const { repos, failures } = await add({
    workspace,
    sources: SIDES[set].packages.map((name) => `pypi:${name}`),
    baselineRuns: 2,
  });
  checkNone(failures);
  const query = `FROM functions WHERE code_line_count > 2 AND repo IN ('${repos.map(({ repo }) => repo).join("', '")}')`;
  await select({ workspace, set, sql: query, maxPerRepo: SIDES[set].cap });
  const made = await corrupt({ workspace, jobs, set, method: 'mutate', minFailing: 1, maxMutants: 4 });
  checkNone(made.failures);
  console.log(`${made.problems} ${set} problems.`);
}

async function measured(set: string, jobs: number | undefined): Promise<object> {
  const { failures, solved, graded, errors } = await evaluate({ workspace, jobs, set, run: set, ...AGENT });
  checkNone(failures);
  return { solved, graded, errors };
}

export async function run([given]: string[]): Promise<void> {
  const jobs = given === undefined ? undefined : Number(given);
  await makeMutants('training', jobs);
  await makeMutants('held-out', jobs);
  printTable([await measured('training', jobs)]);
  const { validation } = await calibrate({ workspace, set: 'training' });
  printTable(
    validation.map(({ held_out, model }) => ({
      'held out in training': held_out,
      AUC: model?.auc,
      'calibration error': model?.calibration_error,
    })),
  );

  const pool = "SELECT problem_id FROM problems WHERE set_name = 'held-out'";
  const rows: object[] = [];
  const trySet = async (set: string, options: Partial<SelectOptions>): Promise<void> => {
    const { target } = await select({ workspace, set, sql: pool, ...options });
    rows.push({ set, predicted: target?.predicted_solve_rate ?? null, ...(await measured(set, jobs)) });
  };
  for (const targetSolveRate of TARGETS) {
    await trySet(`target ${targetSolveRate}`, { targetSolveRate, for: 'training', count: COUNT }).catch(
      (error: unknown) => {
        if (!(error instanceof InputError)) throw error;
        console.log(error.message);
      },
    );
  }
  await trySet('random', { sql: `${pool} ORDER BY md5(problem_id) LIMIT ${COUNT}` });
  printTable(rows);
  const byRepo =
    'SELECT set_name, repo, count(*) AS problems, avg(solved::INT) AS solve_rate FROM results GROUP BY ALL ORDER BY ALL';
  printTable((await sql({ workspace, query: byRepo })).rows);
}
