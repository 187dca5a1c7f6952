// From an empty workspace to 1,000 confirmed problems from real packages. Downloads, installs, baselines and
// traces are all timed. `npm run bench -- problems 0.1` runs it at a tenth of the size, and a second argument
// names a folder in which the workspace is kept.
import { add, type CorruptOptions, corrupt, evaluate, select, sql } from '../../../src/index.js';
import { checkNone, printTable } from '../engine/setup.js';
import { inEmptyWorkspace } from './timed-workspace.js';

/** Each suite runs in a second or two. */
const PACKAGES = [
  'cachetools==5.5.2',
  'h11==0.16.0',
  'isodate==0.7.2',
  'itsdangerous==2.2.0',
  'jmespath==1.0.1',
  'pathspec==0.12.1',
  'pluggy==1.5.0',
  'schedule==1.2.2',
  'schema==0.7.7',
  'simpleeval==1.0.3',
  'tinydb==4.8.2',
  'toolz==1.1.0',
  'voluptuous==0.15.2',
  'wsproto==1.2.0',
];

const BINS = 5;
const PLAN: [set: string, problems: number, recipe: Partial<CorruptOptions>][] = [
  ['mutants', 340, { method: 'mutate' }],
  ['removals', 520, { method: 'remove', minFailing: 2 }],
  ['two', 55, { method: 'mutate', multi: 2 }],
  ['three', 55, { method: 'mutate', multi: 3 }],
  ['four', 55, { method: 'mutate', multi: 4 }],
];

const TOTALS = `SELECT count(DISTINCT problem_id) AS problems, count(DISTINCT repo) AS repos,
  count(*) FILTER (method = 'mutate' AND n_corruptions = 1) AS single_mutants,
  ${[2, 3, 4].map((k) => `count(*) FILTER (n_corruptions = ${k}) AS k${k}`).join(', ')} FROM problems`;

const SUBTLETY = `SELECT set_name, median(failing_tests) AS median_failing, avg(is_crash::INT) AS crashes,
  avg(in_traceback::INT) AS in_traceback, avg(test_distance) AS mean_distance, median(ochiai_rank) AS median_ochiai
  FROM problems GROUP BY ALL ORDER BY 1`;

/** Not timed. One problem in this many is also given to `oracle` and `noop`. */
const CHECKED_ONE_IN = 20;

async function check(workspace: string): Promise<void> {
  const query = `FROM problems QUALIFY row_number() OVER (PARTITION BY set_name ORDER BY problem_id) % ${CHECKED_ONE_IN} = 1`;
  await select({ workspace, set: 'checked', sql: query });
  for (const agent of ['oracle', 'noop']) {
    const { solved, graded, planned } = await evaluate({ workspace, set: 'checked', agent });
    console.log(`${agent} solves ${solved} of a sample of ${planned}.`);
    if (graded !== planned || solved !== (agent === 'oracle' ? planned : 0)) process.exitCode = 1;
  }
}

async function measure(workspace: string, scale: number): Promise<void> {
  const started = performance.now();
  const seconds = (): number => Math.round((performance.now() - started) / 1000);
  const packages = PACKAGES.slice(0, Math.max(2, Math.round(PACKAGES.length * scale)));
  checkNone((await add({ workspace, sources: packages.map((name) => `pypi:${name}`) })).failures);
  for (const [set, problems, recipe] of PLAN) {
    const perBin = Math.ceil((problems * scale) / BINS);
    await select({ workspace, set, sql: 'FROM functions', stratify: ['difficulty'], bins: BINS, perBin });
    const result = await corrupt({ workspace, set, ...recipe });
    checkNone(result.failures);
    console.log(
      `${seconds()} s: ${result.problems} problems in "${set}", by difficulty ${result.cells.map((cell) => cell.problems).join(' ')}`,
    );
  }
  console.log(`\n${seconds()} s in all.\n`);
  for (const query of [TOTALS, 'yield', SUBTLETY, 'mutator-yield'])
    printTable((await sql({ workspace, query })).rows);
  await check(workspace);
}

export const run = (args: string[]): Promise<void> => inEmptyWorkspace(args, measure);
