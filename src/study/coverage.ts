// The rule for uneven data. If a strong agent tried only the hard problems, a pooled rate rises with difficulty. So we
// pool solvers and sets only if each of them covers every problem. Otherwise each is reported separately, as its own
// series.
import { sum } from '../core/collections.js';
import { counted, someNames } from '../core/wording.js';
import { type Connection, sqlString } from '../db/connection.js';
import { rowsOf } from '../db/read.js';
import type { Expression } from './expressions.js';
import type { Notice } from './notices.js';
import type { Study } from './study.js';

export interface Coverage {
  /**
   * True if every solver tried every problem in each set on which it was run, and almost all of those attempts count.
   */
  isEven: boolean;
  /**
   * SQL for the name of a series. It is the solver's name, plus the set's name if the solver was run on several sets.
   */
  series: string;
  /** Text that says how many problems the solver with the lowest coverage has results for. */
  spread: string;
}

export const EVEN: Coverage = { isEven: true, series: 'solver', spread: '' };

/** A few errors should not split a table into series. A table with errors shows bounds on its rates instead. */
export const MOST_LEFT_OUT = 0.03;

/** `counts` says which of the attempts enter the rates. */
export async function coverageOf(
  index: Connection,
  attempts: string,
  counts = 'y IS NOT NULL',
): Promise<Coverage> {
  const [whole, ...parts] = await rowsOf<{
    solver: string;
    set_name: string;
    problems: number;
    counted: number;
  }>(
    index,
    `SELECT solver, set_name, count(DISTINCT problem_id) AS problems, count(DISTINCT problem_id) FILTER (${counts}) AS counted FROM ${attempts}
     GROUP BY GROUPING SETS ((), (solver, set_name)) ORDER BY solver IS NOT NULL, counted, solver, set_name`,
  );
  const [least] = parts;
  if (!whole || !least) return EVEN;
  const cells = whole.counted * parts.length;
  const isWhole = parts.every(({ problems }) => problems === whole.problems);
  if (isWhole && cells - sum(parts.map(({ counted }) => counted)) <= Math.max(1, MOST_LEFT_OUT * cells))
    return EVEN;
  const solvers = parts.map(({ solver }) => solver);
  const onSeveral = [...new Set(solvers.filter((solver, at) => solvers.indexOf(solver) < at))].map(sqlString);
  return {
    isEven: false,
    series: onSeveral.length
      ? `solver || if(solver IN (${onSeveral.join(', ')}), ' on ' || set_name, '')`
      : 'solver',
    spread: `${someNames([least.solver])} on the set ${someNames([least.set_name])} has usable results for ${least.counted.toLocaleString('en-US')} of the ${counted(whole.problems, 'problem')}`,
  };
}

export function unevenNotice({ spread }: Coverage, isPooled: boolean): Notice {
  const advice = isPooled
    ? 'They are pooled as you asked, so a difference in rate may only reflect which agent tried which problems.'
    : 'So they are not pooled, and their rates cannot be compared directly. Use "breakpoint compare" to compare them on their shared problems, or pass --pooled to pool them all.';
  return {
    kind: 'uneven',
    message: `The agents, modes, budgets or sets cover different problems: ${spread}. ${advice}`,
  };
}

/** Whether `column` takes several values within some group of `by`. */
export async function variesWithin(study: Study, by: readonly string[], column: string): Promise<boolean> {
  const rows = await rowsOf(
    study.index,
    `SELECT 1 FROM study WHERE NOT is_check OR ${!study.hasAgents} GROUP BY ${[...by, 'is_check'].join(', ')} HAVING min(${column}) < max(${column}) LIMIT 1`,
  );
  return rows.length > 0;
}

/**
 * Removals and mutants differ in difficulty. So a rate by `n_corruptions` pools the methods only if each method has
 * problems with every value of `n_corruptions`.
 */
export async function mustSplitMethods(
  study: Study,
  shown: readonly Pick<Expression, 'sql'>[],
): Promise<boolean> {
  if (study.isPooled || !shown.some(({ sql }) => /\bn_corruptions\b/i.test(sql))) return false;
  const [row] = await rowsOf<{ is_uneven: boolean }>(
    study.index,
    `SELECT count(*) < count(DISTINCT method) * count(DISTINCT n_corruptions) AS is_uneven
     FROM (SELECT DISTINCT method, n_corruptions FROM study WHERE method IS NOT NULL AND n_corruptions IS NOT NULL)`,
  );
  return Boolean(row?.is_uneven) && variesWithin(study, ['solver_series'], 'method');
}

/** SQL for the name of the series to use when a rate is shown against these columns. */
export async function seriesFor(study: Study, shown: readonly Pick<Expression, 'sql'>[]): Promise<string> {
  return (await mustSplitMethods(study, shown))
    ? "(solver_series || coalesce(', ' || method, ''))"
    : 'solver_series';
}

/** If all series have at least this share of the problems in common, we drop the other problems and keep all agents. */
const ENOUGH_SHARED = 0.8;

/**
 * Returns a part of the study in which every series has tried every problem, for figures that cannot show several
 * series.
 */
export async function evenPart(study: Study): Promise<{ part: Study; notices: Notice[] }> {
  if (study.isEven || study.isPooled) return { part: study, notices: [] };
  await study.index.run(`CREATE OR REPLACE TEMP TABLE even_part AS
    WITH tried AS (SELECT DISTINCT solver_series, problem_id FROM ${study.attempts({ per: ['solver_series'] })} WHERE y IS NOT NULL),
      widest AS (SELECT problem_id FROM tried WHERE solver_series = (SELECT solver_series FROM tried GROUP BY 1 ORDER BY count(*) DESC, 1 LIMIT 1)),
      shared AS (SELECT problem_id FROM tried GROUP BY 1 HAVING count(*) = (SELECT count(DISTINCT solver_series) FROM tried)),
      chosen AS (FROM widest WHERE problem_id IN (FROM shared) OR (SELECT count(*) FROM shared) < ${ENOUGH_SHARED} * (SELECT count(*) FROM widest))
    FROM tried JOIN chosen USING (problem_id) QUALIFY count(*) OVER (PARTITION BY solver_series) = (SELECT count(*) FROM chosen)`);
  const kept = await rowsOf<{ series: string; problems: number }>(
    study.index,
    'SELECT solver_series AS series, count(*) AS problems FROM even_part GROUP BY 1 ORDER BY 1',
  );
  const names = kept.map(({ series }) => series);
  const message = `Only ${someNames(names, 3)} on ${counted(kept[0]?.problems ?? 0, 'problem')}, since the other attempts cover different problems.`;
  const within = '(solver_series, problem_id) IN (SELECT (solver_series, problem_id) FROM even_part)';
  return {
    part: { ...study, isEven: true, attempts: (options) => study.attempts({ ...options, within }) },
    notices: [{ kind: 'left_out', message }],
  };
}
