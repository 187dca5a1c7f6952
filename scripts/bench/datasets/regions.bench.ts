// From an empty workspace to at least 100 region problems of four sizes from 10 real packages, with held-out tests.
// Downloads, installs, baselines and traces are all timed. `npm run bench -- regions 0.1` runs it at a tenth of the
// size, and a second argument names a folder in which the workspace is kept.
import { add, corrupt, evaluate, select, sql } from '../../../src/index.js';
import { checkNone, printTable } from '../engine/setup.js';
import { inEmptyWorkspace } from './timed-workspace.js';

/** Each suite runs in a second or two. */
const PACKAGES = [
  'tinydb==4.8.2',
  'toolz==1.1.0',
  'h11==0.16.0',
  'isodate==0.7.2',
  'jmespath==1.0.1',
  'pathspec==0.12.1',
  'pluggy==1.5.0',
  'schema==0.7.7',
  'voluptuous==0.15.2',
  'wsproto==1.2.0',
];

/** The sizes are nested around the same functions. A package has room for only a few regions of the largest size. */
const SIZES = [30, 80, 200, 400];
/** A small package such as tinydb gives only three regions in all at the two largest sizes. Every problem is timed. */
const SEEDS_PER_PACKAGE = 4;
const PROBLEMS_PER_PACKAGE = 10;

const YIELD = `SELECT region_lines, count(*) AS tried, count(problem_id) AS problems, avg(is_kept::INT) AS yield,
  count(problem_id) / count(*) FILTER (is_confirmed) AS yield_of_runs, count(DISTINCT repo) FILTER (is_kept) AS repos
  FROM candidates GROUP BY ROLLUP (region_lines) ORDER BY 1`;

const REJECTIONS = `SELECT rejection, count(*) AS regions, string_agg(DISTINCT repo, ', ' ORDER BY repo) AS repos
  FROM candidates WHERE NOT is_kept GROUP BY 1 ORDER BY 2 DESC`;

const SHAPES = `SELECT region_lines, min(removed_lines) AS least, max(removed_lines) AS most,
  median(removed_functions) AS functions, sum(dropped_functions)::INT AS dropped, avg(breaks_collection::INT) AS breaks_collection,
  avg(held_out_share) AS held_out_share FROM problems GROUP BY 1 ORDER BY 1`;

const UNFAIR = `SELECT count(*) AS checked_tests, count(reason) AS unfair_tests, avg((reason IS NOT NULL)::INT) AS unfair_share,
  count(DISTINCT problem_id) FILTER (reason IS NOT NULL) AS problems_with_unfair_tests FROM held_out_tests`;

async function check(workspace: string): Promise<void> {
  for (const agent of ['oracle', 'noop']) {
    const started = performance.now();
    const { solved, graded, planned } = await evaluate({ workspace, set: 'regions', agent });
    console.log(
      `${agent} solves ${solved} of ${planned}, in ${Math.round((performance.now() - started) / 1000)} s.`,
    );
    if (graded !== planned || solved !== (agent === 'oracle' ? planned : 0)) process.exitCode = 1;
  }
}

async function measure(workspace: string, scale: number): Promise<void> {
  const started = performance.now();
  const packages = PACKAGES.slice(0, Math.max(1, Math.round(PACKAGES.length * scale)));
  checkNone((await add({ workspace, sources: packages.map((name) => `pypi:${name}`) })).failures);
  const query = 'FROM functions WHERE NOT is_stub AND body_statements >= 3';
  await select({ workspace, set: 'regions', sql: query, stratify: ['repo'], perBin: SEEDS_PER_PACKAGE });
  const { problems, failures } = await corrupt({
    workspace,
    set: 'regions',
    lines: SIZES,
    holdOut: 0.5,
    dropPrivate: true,
  });
  checkNone(failures);
  const wanted = PROBLEMS_PER_PACKAGE * packages.length;
  console.log(
    `${problems} problems (the target is ${wanted}) in ${Math.round((performance.now() - started) / 1000)} s.\n`,
  );
  if (problems < wanted) process.exitCode = 1;
  for (const table of [YIELD, REJECTIONS, SHAPES, UNFAIR])
    printTable((await sql({ workspace, query: table })).rows);
  await check(workspace);
}

export const run = (args: string[]): Promise<void> => inEmptyWorkspace(args, measure);
