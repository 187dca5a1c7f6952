// The attempts under study: `results` after the user's filter and policies, as the temporary view `study`.
// Every statistic and figure reads it, so they all count alike.
import { checkChoice } from '../../core/checks.js';
import { InputError } from '../../core/errors.js';
import type { ExtraColumn } from '../../core/records.js';
import { counted } from '../../core/wording.js';
import { type Connection, sqlName, sqlString } from '../../db/connection.js';
import { rowsOf, withIndex } from '../../db/read.js';
import { openStage, type Stage, type StageOptions } from '../stage.js';
import { asCondition, describe, expressionIn, type Relation } from './expressions.js';
import { type SolverNames, solverNames, someNames } from './solvers.js';

export interface StudyOptions extends StageOptions {
  /** Only the attempts on this set. */
  set?: string | undefined;
  /** Only the attempts for which this SQL condition on `results` holds. */
  where?: string | undefined;
  /** What counts as a success: a SQL condition. Default: `solved`. */
  outcome?: string | undefined;
  /** Attempts that the infrastructure cut short are left out (default), or count as failures. */
  errors?: 'exclude' | 'fail' | undefined;
  /** Flaky problems count by their vote (default), or are left out. */
  flaky?: 'include' | 'exclude' | undefined;
}

export interface Study extends Relation {
  solvers: SolverNames;
  /** Imported files' own columns. */
  extras: string[];
  /** What a reader of any of its numbers should know. */
  notes: string[];
  /** What a rate is called: "Solve rate", unless the outcome is another. */
  rateName: string;
  hasChecks: boolean;
  hasAgents: boolean;
  /**
   * SQL for its rows, where `y` is 1, 0, or NULL for an attempt that does not count. Runs share attempts, so each
   * is given once for each value of `per`. oracle and noop are left out unless `checks` is set, or they are all there is.
   * It refuses to pool the verdicts of two graders, unless each value of `per` is only listed, and is within one run.
   */
  attempts(options?: { per?: readonly string[]; checks?: boolean; isListed?: boolean }): string;
}

/** What all studies of a workspace share. Its view is `results` with the columns that analyses add. */
export type Results = Relation & Pick<Study, 'solvers' | 'extras'>;

const ADDED = ['solver', 'is_check', 'y', 'rasch_difficulty', 'predicted_difficulty'];

export async function openResults(index: Connection): Promise<Results> {
  const results = await describe(index, 'results');
  const solvers = await solverNames(results);
  if (solvers.all.length === 0) {
    throw new InputError(
      'There are no graded attempts yet. Make some with "breakpoint eval SET --agent SPEC", or load some with "breakpoint import results FILE".',
    );
  }
  // VARCHAR sorts last, so a column is numeric only where every file agrees.
  const stored = await rowsOf<ExtraColumn>(
    index,
    'SELECT name, max(type) AS type FROM stored.extra_columns GROUP BY 1 ORDER BY 1',
  );
  const extras = stored.map(({ name, type }) => ({
    name: results.columns.has(name) || ADDED.includes(name) ? `extra_${name}` : name,
    sql: `(extra->>${sqlString(name)})::${type}`,
  }));
  await index.run(`CREATE OR REPLACE TEMP VIEW all_attempts AS
    SELECT r.*, ${solvers.sql()} AS solver, agent IN ('oracle', 'noop') AND NOT is_imported AS is_check,
      d.rasch_difficulty, d.predicted_difficulty, ${extras.map(({ name, sql }) => `${sql} AS ${sqlName(name)}`).join(', ')}
    FROM results r LEFT JOIN problem_difficulty d USING (problem_id)`);
  return { ...(await describe(index, 'all_attempts')), solvers, extras: extras.map(({ name }) => name) };
}

/** `within` is a further condition of our own. */
type Scope = StudyOptions & { within?: string };

async function selection(results: Results, options: Scope): Promise<string> {
  const condition = async (text: string, flag: string): Promise<string> =>
    asCondition(await expressionIn(results, text, flag), flag);
  const errors = checkChoice(options.errors ?? 'exclude', '--errors', ['exclude', 'fail']);
  const flaky = checkChoice(options.flaky ?? 'include', '--flaky', ['include', 'exclude']);
  return `SELECT *, CASE
      ${flaky === 'exclude' ? 'WHEN problem_id IN (SELECT problem_id FROM results WHERE is_flaky) THEN NULL' : ''}
      WHEN status = 'graded' THEN ${await condition(options.outcome ?? 'solved', '--outcome')}::INT
      ${errors === 'fail' ? 'ELSE 0' : ''} END AS y
    FROM all_attempts
    WHERE ${options.where === undefined ? 'true' : await condition(options.where, '--where')}
      AND ${options.set === undefined ? 'true' : `set_name = ${sqlString(options.set)}`} AND (${options.within ?? 'true'})`;
}

type Grader = { run: string; version: number; is_check: boolean };

type Census = Record<
  | 'attempts'
  | 'counted'
  | 'errors'
  | 'unknown'
  | 'flaky'
  | 'networked'
  | 'checks'
  | 'shared'
  | 'pending'
  | 'flagged',
  number
> & { graders: Grader[] | null };

async function takeCensus(index: Connection): Promise<Census> {
  const [census] = await rowsOf<Census>(
    index,
    `SELECT count(*) AS attempts, count(y) AS counted, count(*) FILTER (status = 'error') AS errors,
       count(*) FILTER (status = 'graded' AND y IS NULL) AS unknown, count(DISTINCT problem_id) FILTER (is_flaky) AS flaky,
       count(*) FILTER (had_network) AS networked, count(*) FILTER (is_check) AS checks,
       count(DISTINCT attempt_id) FILTER (y = 1 AND safety_flags IS NOT NULL) AS flagged,
       list(DISTINCT {run: run, version: grader_version, is_check: is_check}) FILTER (grader_version IS NOT NULL AND y IS NOT NULL) AS graders,
       (SELECT count(*) - count(DISTINCT attempt_id) FROM (SELECT DISTINCT run, attempt_id FROM stored.plans)) AS shared,
       list(DISTINCT run) FILTER (NOT is_imported) AS own_runs,
       (SELECT coalesce(sum(pending), 0) FROM runs WHERE list_contains(own_runs, run)) AS pending
     FROM study`,
  );
  return census as Census;
}

/** Says which runs an earlier grader graded, where there are later ones beside them. */
export function mixOf(graders: Omit<Grader, 'is_check'>[]): string | false {
  const latest = Math.max(...graders.map(({ version }) => version));
  const earlier = [...new Set(graders.flatMap(({ run, version }) => (version < latest ? run : [])))].sort();
  return (
    earlier.length > 0 &&
    `An earlier grader gave the verdicts of ${someNames(earlier)}, so they cannot be pooled or compared with the others. "breakpoint regrade" brings them forward, and calls no model.`
  );
}

function notesOn(census: Census, options: StudyOptions): string[] {
  const { errors, unknown, flaky, networked, pending, flagged } = census;
  const leavesFlaky = options.flaky === 'exclude';
  return [
    options.outcome !== undefined && `A success is: ${options.outcome}.`,
    options.where !== undefined && `Only attempts where ${options.where}.`,
    errors > 0 &&
      `${counted(errors, 'error')} ${options.errors === 'fail' ? 'counted as unsolved' : 'left out'}.`,
    flaky > 0 && `${counted(flaky, 'flaky problem')} ${leavesFlaky ? 'left out' : 'counted by vote'}.`,
    unknown > 0 && !leavesFlaky && `${counted(unknown, 'attempt')} left out, as the outcome is NULL.`,
    pending > 0 && `${counted(pending, 'attempt')} still to be made.`,
    networked > 0 && `${counted(networked, 'attempt')} had the network, and could have fetched the answer.`,
    flagged > 0 &&
      `${counted(flagged, 'flagged solve')} counted. "breakpoint sql flagged-solves" lists the patches.`,
    mixOf(census.graders ?? []),
  ].filter((note) => note !== false);
}

function refusal({ attempts }: Census, { set, where }: StudyOptions): InputError {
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
    `No attempt matches ${filter.filter(Boolean).join(' and ')}. "breakpoint stats --by set_name,run" lists what there is.`,
  );
}

/** `kept` names the columns to copy into memory, for a caller that will read them many times. */
export async function openStudy(results: Results, options: Scope, kept?: readonly string[]): Promise<Study> {
  const { index } = results;
  let rows = await selection(results, options);
  if (kept) {
    await index.run(
      `CREATE OR REPLACE TEMP TABLE kept AS SELECT y, ${kept.map(sqlName).join(', ')} FROM (${rows})`,
    );
    rows = 'FROM kept';
  }
  await index.run(`CREATE OR REPLACE TEMP VIEW study AS ${rows}`);
  const census = await takeCensus(index);
  if (census.counted === 0) throw refusal(census, options);
  const hasAgents = census.checks < census.attempts;
  return {
    ...results,
    name: 'study',
    columns: new Map([...results.columns].filter(([name]) => kept?.includes(name) ?? true)),
    notes: notesOn(census, options),
    rateName: (options.outcome ?? 'solved') === 'solved' ? 'Solve rate' : 'Success rate',
    hasChecks: census.checks > 0,
    hasAgents,
    attempts: ({ per = [], checks = false, isListed = false } = {}) => {
      const withChecks = checks || !hasAgents;
      const mix = mixOf((census.graders ?? []).filter(({ is_check }) => withChecks || !is_check));
      if (mix && !(isListed && per.some((sql) => /^"run"$|"grader_version"/.test(sql))))
        throw new InputError(mix);
      return `(FROM study WHERE ${withChecks ? 'true' : 'NOT is_check'}
        ${census.shared ? `QUALIFY row_number() OVER (PARTITION BY ${['attempt_id', ...per].join(', ')} ORDER BY run) = 1` : ''})`;
    },
  };
}

export function withResults<T>(
  options: StageOptions,
  work: (results: Results, stage: Stage) => Promise<T>,
): Promise<T> {
  const stage = openStage(options);
  return withIndex(stage.workspace, async (index) => {
    const interrupt = (): void => index.interrupt();
    stage.signal.addEventListener('abort', interrupt);
    try {
      return await work(await openResults(index), stage);
    } finally {
      stage.signal.removeEventListener('abort', interrupt);
    }
  });
}

export const withStudy = <T>(
  options: StudyOptions,
  work: (study: Study, stage: Stage) => Promise<T>,
): Promise<T> =>
  withResults(options, async (results, stage) => work(await openStudy(results, options), stage));
