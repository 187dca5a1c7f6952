// Opens the view `results`, and applies the user's filters and the policies for errors and flaky problems. All
// statistics read attempts through this file.

import { checkChoice } from '../core/checks.js';
import { sum } from '../core/collections.js';
import { InputError } from '../core/errors.js';
import { counted } from '../core/wording.js';
import { type Connection, sqlName, sqlString } from '../db/connection.js';
import { ownColumnsOf, rowsOf } from '../db/read.js';
import { predictionSql } from '../difficulty/model-sql.js';
import { IS_CHECK } from '../schema/agent.js';
import { STUDY_COLUMNS } from '../schema/column-names.js';
import type { ExtraColumn } from '../schema/result-import.js';
import { leftOutRuns } from './adaptive-runs.js';
import { mixOf, noticesOn, takeCensus } from './census.js';
import { coverageOf, EVEN, unevenNotice } from './coverage.js';
import {
  asCondition,
  checkAllowed,
  describe,
  type Expression,
  expressionIn,
  type Relation,
} from './expressions.js';
import type { Notice } from './notices.js';
import { onOneScale, RESCALED } from './one-scale.js';
import { attemptsOn, otherSetsNotices } from './other-sets.js';
import { solverNames } from './solvers.js';
import type { Results, Study, StudyFilters } from './study.js';

/** DuckDB takes longer to plan a query on the view `results` than to copy this many of its rows. */
const MOST_TO_COPY = 20_000;

/** A temporary table hides the view of the same name, so that the view is planned once and not for every query. */
async function copyIfSmall(index: Connection): Promise<void> {
  const small = `SELECT 1 WHERE (SELECT count(*) FROM stored.plans) + (SELECT count(*) FROM stored.imported_results) <= ${MOST_TO_COPY}`;
  if ((await rowsOf(index, small)).length > 0)
    await index.run('CREATE TEMP TABLE IF NOT EXISTS results AS FROM results');
}

export async function openResults(index: Connection): Promise<Results> {
  await copyIfSmall(index);
  const results = await describe(index, 'results');
  const solvers = await solverNames(results);
  if (solvers.all.length === 0) {
    throw new InputError(
      'There are no graded attempts yet. Run an agent with "breakpoint eval SET --agent SPEC", or load results with "breakpoint import results FILE".',
    );
  }
  const stored = await rowsOf<ExtraColumn & { is_imported: boolean }>(
    index,
    'FROM stored.extra_columns ORDER BY name',
  );
  const extras = stored.map(({ name, type, is_imported }) => ({
    is_imported,
    name: results.columns.has(name) || STUDY_COLUMNS.includes(name) ? `extra_${name}` : name,
    sql: `(extra->>${sqlString(name)})::${type}`,
  }));
  // If the calibration was fitted on a problem, use the prediction of a model that was fitted without that problem.
  const prediction = (await rowsOf(index, 'FROM stored.current_calibration')).length
    ? 'if(d.attempts > 0, d.held_out_difficulty, d.predicted_difficulty)'
    : `if(n_corruptions = 1 AND files_changed IS NULL, ${predictionSql()}, NULL)`;
  await index.run(`CREATE OR REPLACE TEMP VIEW all_attempts AS
    SELECT r.*, ${solvers.sql()} AS solver, ${IS_CHECK} AS is_check,
      d.rasch_difficulty, ${prediction} AS predicted_difficulty, ${extras.map(({ name, sql }) => `${sql} AS ${sqlName(name)}`).join(', ')}
    FROM results r LEFT JOIN problem_difficulty d USING (problem_id)`);
  // What an agent reported about its own attempt is no feature of the problem.
  const own = [
    ...(await ownColumnsOf(index, 'functions', 'problems')),
    ...extras.filter(({ is_imported }) => is_imported),
  ];
  return {
    ...(await describe(index, 'all_attempts')),
    solvers,
    extras: own.map(({ name }) => name),
  };
}

export interface StudyScope extends StudyFilters {
  /** An extra SQL condition that comes from our code and not from the user. */
  within?: string;
  /** True if the caller pairs attempts or models each problem. Solvers may then have tried different problems. */
  isAdjusted?: boolean;
  /** True if the caller fits an item response model, which stays valid when outcomes guided the choice of problems. */
  keepsAdaptive?: boolean;
}

/** A condition, or a score from 0 to 1. */
async function outcomeOf(results: Results, text: string): Promise<Expression> {
  const outcome = await expressionIn(results, text, '--outcome');
  const outside = `SELECT 1 FROM ${results.name} WHERE ${outcome.sql} NOT BETWEEN 0 AND 1 LIMIT 1`;
  if (
    outcome.kind === 'boolean' ||
    (outcome.kind === 'number' && (await rowsOf(results.index, outside)).length === 0)
  )
    return outcome;
  throw new InputError(
    `--outcome needs a condition that is true or false, or a score from 0 to 1, and ${JSON.stringify(text)} is neither.`,
  );
}

/** SQL for the rows of the study, with their outcomes. */
export async function selection(
  results: Results,
  options: StudyScope,
): Promise<{ rows: string; outcome: Expression; notices: Notice[] }> {
  const condition = async (text: string, flag: string): Promise<string> =>
    asCondition(await expressionIn(results, text, flag), flag);
  const errors = checkChoice(options.errors ?? 'exclude', '--errors', ['exclude', 'fail']);
  const flaky = checkChoice(options.flaky ?? 'include', '--flaky', ['include', 'exclude']);
  const isDropped =
    flaky === 'exclude' ? 'problem_id IN (SELECT problem_id FROM results WHERE is_flaky)' : 'false';
  const outcome = await outcomeOf(results, options.outcome ?? 'solved');
  const where = options.where === undefined ? 'true' : await condition(options.where, '--where');
  const rowsIn = (attempts: string, kept = 'true'): string => `SELECT *,
      CASE WHEN ${isDropped} THEN NULL WHEN status = 'graded' THEN ${outcome.sql}::${outcome.kind === 'number' ? 'DOUBLE' : 'INT'} ${errors === 'fail' ? 'ELSE 0' : ''} END AS y,
      status = 'error' AND ${errors === 'exclude'} AND NOT (${isDropped}) AS is_lost
    FROM ${attempts}
    WHERE ${where} AND ${options.set === undefined ? 'true' : `set_name = ${sqlString(options.set)}`} AND (${options.within ?? 'true'}) AND ${kept}`;
  const source = await attemptsOn(results.index, options.set);
  const { kept, notices } = await leftOutRuns(results.index, rowsIn(source), options.keepsAdaptive ?? false);
  const rows = rowsIn(source, kept);
  notices.push(...(await otherSetsNotices(results.index, source, rows)));
  const rescaled =
    !options.pooled && (await onOneScale(results.index, 'study_scale', `FROM ${source}`, rows));
  return rescaled
    ? { rows: rowsIn(`(${rescaled})`, kept), outcome, notices: [...notices, RESCALED] }
    : { rows, outcome, notices };
}

/** A Rasch difficulty that was fitted to these same attempts would wrongly appear to predict them. */
async function barredColumns(index: Connection): Promise<NonNullable<Relation['barred']>> {
  const fitted = await rowsOf(
    index,
    `SELECT 1 FROM stored.current_calibration c, study WHERE rasch_difficulty IS NOT NULL AND y IS NOT NULL
       AND (list_contains(c.runs, run) OR solver IN (SELECT solver FROM abilities)) LIMIT 1`,
  );
  const why =
    'It was fitted to these attempts, so it would only repeat their outcomes. Use predicted_difficulty, or calibrate on some agents with --where and study the others.';
  return fitted.length ? { rasch_difficulty: why } : {};
}

function noAttemptsError(attempts: number, { set, where }: StudyFilters, notices: Notice[]): InputError {
  const adaptive = notices.find(({ kind }) => kind === 'adaptive');
  if (attempts === 0 && adaptive)
    return new InputError(`There are no attempts to count. ${adaptive.message}`);
  if (attempts > 0) {
    return new InputError(
      `There are no graded attempts to count: ${counted(attempts, 'attempt')} ended in an error, or have no outcome, or are on flaky problems. Run eval again, or see --errors and --flaky.`,
    );
  }
  const filter = [
    set !== undefined && `--set ${JSON.stringify(set)}`,
    where !== undefined && `--where ${JSON.stringify(where)}`,
  ];
  return new InputError(
    `No attempt matches ${filter.filter(Boolean).join(' and ')}. "breakpoint stats --by set_name,run" lists the available sets and runs.`,
  );
}

/** `kept` names the columns to copy into memory, for a caller that will read them many times. */
export async function openStudy(
  results: Results,
  options: StudyScope,
  kept?: readonly string[],
): Promise<Study> {
  const { index } = results;
  let { rows, outcome, notices } = await selection(results, options);
  if (kept) {
    await index.run(
      `CREATE OR REPLACE TEMP TABLE kept AS SELECT y, is_lost, ${kept.map(sqlName).join(', ')} FROM (${rows})`,
    );
    rows = 'FROM kept';
  }
  const define = (series: string): Promise<unknown> =>
    index.run(`CREATE OR REPLACE TEMP VIEW study AS SELECT *, ${series} AS solver_series FROM (${rows})`);
  await define('solver');
  const runs = await takeCensus(index);
  const total = (name: 'attempts' | 'counted' | 'errors' | 'checks'): number =>
    sum(runs.map((run) => run[name]));
  if (total('counted') === 0) throw noAttemptsError(total('attempts'), options, notices);
  const hasAgents = total('checks') < total('attempts');
  const isPooled = Boolean(options.pooled);
  const coverage = options.isAdjusted
    ? EVEN
    : await coverageOf(index, `study WHERE NOT is_check OR ${!hasAgents}`);
  if (!isPooled) await define(coverage.series);
  const shared = await rowsOf(
    index,
    'SELECT 1 FROM stored.plans GROUP BY attempt_id HAVING count(DISTINCT run) > 1 LIMIT 1',
  );
  const columns = [...results.columns].filter(([name]) => kept?.includes(name) ?? true);
  const barred = await barredColumns(index);
  checkAllowed(barred, options.where ?? '', '--where');
  checkAllowed(barred, options.outcome ?? '', '--outcome');
  return {
    ...results,
    name: 'study',
    columns: new Map([...columns, ['solver_series', 'VARCHAR']]),
    barred,
    notices: [
      ...noticesOn(runs, options, outcome.kind === 'number'),
      ...(coverage.isEven ? [] : [unevenNotice(coverage, isPooled)]),
      ...notices,
      ...results.solvers.notices,
    ],
    isEven: coverage.isEven,
    isPooled,
    isScored: outcome.kind === 'number',
    rateName:
      outcome.kind === 'number'
        ? `Mean ${outcome.name}`
        : outcome.name === 'solved'
          ? 'Solve rate'
          : 'Success rate',
    hasAdaptive: sum(runs.map((run) => run.adaptive)) > 0,
    hasErrors: total('errors') > 0,
    hasChecks: total('checks') > 0,
    hasAgents,
    attempts: ({ per = [], checks = false, isListed = false, within = 'true' } = {}) => {
      const withChecks = checks || !hasAgents;
      const mix = mixOf(runs.filter((run) => withChecks || run.checks === 0));
      if (mix && !(isListed && per.some((sql) => /^"run"$|"grader_version"/.test(sql))))
        throw new InputError(mix);
      return `(FROM study WHERE ${withChecks ? 'true' : 'NOT is_check'} AND ${within}
        ${shared.length ? `QUALIFY row_number() OVER (PARTITION BY ${['attempt_id', ...per].join(', ')} ORDER BY run) = 1` : ''})`;
    },
  };
}
