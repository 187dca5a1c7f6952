// Two runs or agents, side by side on the problems that both tried.
import { InputError } from '../core/errors.js';
import { someNames } from '../core/wording.js';
import { sqlString } from '../db/connection.js';
import { rowsOf } from '../db/read.js';
import type { Expression } from './expressions.js';
import { perProblem } from './metrics.js';
import type { Bounds } from './rates.js';
import { COMPARED } from './settings.js';
import { resolveName, shownSetting } from './solvers.js';
import type { Study } from './study.js';

/** One side's sums over the paired attempts at a problem. `cost` is null unless each of these attempts has a cost. */
export interface SideTotals {
  solved: number;
  flagged: number | null;
  cost: number | null;
  /** Summed over the pairs in which both sides report their output tokens. */
  output_tokens: number | null;
}

export interface Pair {
  repo: string | null;
  samples: number;
  a: SideTotals;
  b: SideTotals;
  metrics: (number | null)[];
}

export const differenceOn = ({ a, b, samples }: Pair): number => (b.solved - a.solved) / samples;

export interface SideCensus {
  errors: number;
  flaky: number;
  problems: number;
  /** The largest number of modes in which this side tried a single problem. */
  modes: number;
  configurations: string[];
}

/** SQL for the columns of a side's attempts that a comparison reads. */
export const sideColumns = ({ solvers }: Study): string =>
  `problem_id, repo, ${COMPARED.map((name) => `${shownSetting(name)} AS ${name}`).join(', ')}, sample, run, y, is_lost, is_imported,
   safety_flags, status, is_flaky, cost, output_tokens, ${solvers.sql(['mode'])} AS configuration`;

/** SQL that counts the rows of `sideColumns`. */
export const CENSUS = `count(*) FILTER (status = 'error') AS errors, count(DISTINCT problem_id) FILTER (is_flaky) AS flaky,
  count(DISTINCT problem_id) FILTER (y IS NOT NULL) AS problems, list(DISTINCT configuration ORDER BY configuration) AS configurations`;

export function checkSide(name: string, census: Pick<SideCensus, 'problems' | 'configurations'>): void {
  if (census.problems === 0)
    throw new InputError(
      `${JSON.stringify(name)} has no graded attempt among those selected. Use a less strict filter, or run eval again.`,
    );
  if (census.configurations.length > 1) {
    throw new InputError(
      `${JSON.stringify(name)} was run in several configurations: ${someNames(census.configurations)}. Name a run, or select one configuration with --where.`,
    );
  }
}

/** Copies one side's attempts into a temporary table. */
async function openSide(
  study: Study,
  table: string,
  name: string,
  metrics: readonly Expression[],
): Promise<SideCensus> {
  const { column } = resolveName(study.solvers.all, name);
  await study.index.run(`CREATE OR REPLACE TEMP TABLE ${table} AS
    SELECT ${sideColumns(study)},
      ${metrics.map(({ sql }, at) => `${sql} AS metric${at}`).join(', ')}
    FROM ${study.attempts({ per: [column], checks: true })} WHERE ${column} = ${sqlString(name)}`);
  const [census] = (await rowsOf<SideCensus>(
    study.index,
    `SELECT ${CENSUS},
       (SELECT max(n) FROM (SELECT count(DISTINCT mode) AS n FROM ${table} GROUP BY problem_id)) AS modes
     FROM ${table}`,
  )) as [SideCensus];
  checkSide(name, census);
  return census;
}

/** Both sides use the same number of samples on each problem. Otherwise the side with fewer would vary more. */
export async function pairUp(
  study: Study,
  [a, b]: readonly [string, string],
  metrics: readonly Expression[],
): Promise<{ pairs: Pair[]; a: SideCensus; b: SideCensus }> {
  if (a === b)
    throw new InputError(`Both sides are ${JSON.stringify(a)}. Name two different runs or agents.`);
  const sides = {
    a: await openSide(study, 'side_a', a, metrics),
    b: await openSide(study, 'side_b', b, metrics),
  };
  const mode = Math.max(sides.a.modes, sides.b.modes) > 1 ? "coalesce(mode, '')" : "''";
  const ordered = (table: string): string =>
    `(SELECT *, ${mode} AS paired_mode, row_number() OVER (PARTITION BY problem_id, paired_mode ORDER BY sample, run) AS place
      FROM ${table} WHERE y IS NOT NULL)`;
  const totals = (own: string, other: string): string => `{solved: sum(${own}.y)::DOUBLE,
    flagged: CASE WHEN NOT bool_and(${own}.is_imported) THEN (count(${own}.safety_flags) FILTER (${own}.y = 1))::DOUBLE END,
    cost: CASE WHEN count(${own}.cost) = count(*) THEN sum(${own}.cost) END,
    output_tokens: (sum(${own}.output_tokens) FILTER (${other}.output_tokens IS NOT NULL))::DOUBLE}`;
  const pairs = await rowsOf<Pair>(
    study.index,
    `SELECT min(coalesce(x.repo, z.repo)) AS repo, count(*) AS samples, ${totals('x', 'z')} AS a, ${totals('z', 'x')} AS b,
       [${metrics.map((metric, at) => perProblem({ ...metric, sql: `coalesce(x.metric${at}, z.metric${at})` })).join(', ')}]::DOUBLE[] AS metrics
     FROM ${ordered('side_a')} x JOIN ${ordered('side_b')} z USING (problem_id, paired_mode, place)
     GROUP BY problem_id ORDER BY problem_id`,
  );
  if (pairs.length === 0)
    throw new InputError(
      `${JSON.stringify(a)} and ${JSON.stringify(b)} share no graded problem, so they cannot be paired. Run both on the same set.`,
    );
  return { pairs, ...sides };
}

/**
 * The number of counted attempts of both sides, on the problems where each side has at least one. Call `pairUp` first.
 */
export async function sharedAttempts({ index }: Study): Promise<number> {
  const graded = (table: string): string =>
    `(SELECT problem_id, count(y) AS n FROM ${table} GROUP BY 1 HAVING n > 0)`;
  const [row] = await rowsOf<{ n: number }>(
    index,
    `SELECT sum(a.n + b.n)::DOUBLE AS n FROM ${graded('side_a')} a JOIN ${graded('side_b')} b USING (problem_id)`,
  );
  return row?.n ?? 0;
}

/**
 * B's rate minus A's rate, if every error that was left out had favoured A, and if every such error had favoured B.
 * Call `pairUp` first.
 */
export async function differenceBounds({ index }: Study): Promise<Bounds> {
  const side = (table: string): string =>
    `(SELECT problem_id, avg(if(is_lost, 0, y)) AS least, avg(if(is_lost, 1, y)) AS most FROM ${table} GROUP BY 1)`;
  const [bounds = { lowest: null, highest: null }] = await rowsOf<Bounds>(
    index,
    `SELECT avg(b.least - a.most) AS lowest, avg(b.most - a.least) AS highest FROM ${side('side_a')} a JOIN ${side('side_b')} b USING (problem_id)
     HAVING bool_or(a.least < a.most OR b.least < b.most)`,
  );
  return bounds;
}
