// What a description is about: the workspace's functions, or what one set holds. No attempt is read here.
import { InputError } from '../../core/errors.js';
import { counted, someNames } from '../../core/wording.js';
import { type Connection, sqlString } from '../../db/connection.js';
import { ownColumnsOf, rowsOf } from '../../db/read.js';
import {
  asCondition,
  describe,
  type Expression,
  expressionIn,
  expressionsIn,
  kindOf,
  type Relation,
} from '../expressions.js';
import { varying } from '../metrics.js';
import { type Notice, noticesOf } from '../notices.js';
import type { StudyFilters } from '../study.js';
import { type NamedSet, namedSets } from './sets.js';

export interface Corpus extends Relation {
  unit: 'function' | 'problem';
  size: number;
  repos: number;
  set: NamedSet | undefined;
  notices: Notice[];
}

/** SQL for a row's repository. An imported problem may have none. */
export const REPO = "coalesce(repo, 'no repository')";

const hasRows = async (index: Connection, rows: string): Promise<boolean> =>
  (await rowsOf(index, `SELECT 1 FROM ${rows} LIMIT 1`)).length > 0;

export const hasAttempts = (index: Connection, set: string | undefined): Promise<boolean> =>
  hasRows(index, set === undefined ? 'results' : `set_attempts WHERE set_name = ${sqlString(set)}`);

export const hasFunctions = (index: Connection): Promise<boolean> => hasRows(index, 'functions');

/** True if no attempt is on the set, or in the whole workspace, but there is code to describe. */
async function hasOnlyCode(index: Connection, set: string | undefined): Promise<boolean> {
  if (await hasAttempts(index, set)) return false;
  const isSet = set !== undefined && (await namedSets(index)).some(({ name }) => name === set);
  // If the workspace has no attempts, a misspelt name gets the list of sets that can be described.
  if (isSet || (set !== undefined && (await hasAttempts(index, undefined)))) return isSet;
  return (await hasFunctions(index)) || hasRows(index, 'problems');
}

export const NO_ATTEMPTS: Notice = {
  kind: 'no_attempts',
  message: 'There are no graded attempts to count, so this describes the code, and shows no solve rates.',
};

/** Does the work on attempts. If that fails for lack of attempts, describes the code instead. */
export async function orWithoutAttempts<T>(
  index: Connection,
  { set, outcome, errors, flaky }: StudyFilters,
  withAttempts: () => Promise<T>,
  without: (() => Promise<T>) | undefined,
): Promise<T> {
  try {
    return await withAttempts();
  } catch (error) {
    // Ask only after a failure, because planning one more query on `results` would slow every analysis.
    const needsAttempts = !without || (outcome ?? errors ?? flaky) !== undefined;
    if (needsAttempts || !(error instanceof InputError) || !(await hasOnlyCode(index, set))) throw error;
    return without();
  }
}

export async function setNamed(index: Connection, name: string): Promise<NamedSet> {
  const sets = await namedSets(index);
  const found = sets.find((set) => set.name === name);
  if (found) return found;
  const next = sets.length
    ? `Use one of: ${someNames(sets.map((set) => set.name))}.`
    : 'Make one with "breakpoint select".';
  throw new InputError(`There is no set of functions or problems named ${JSON.stringify(name)}. ${next}`);
}

/** A set is described by its problems if it has any, because `corrupt` rejects and replaces some of its functions. */
export async function openCorpus(index: Connection, { set: name, where }: StudyFilters): Promise<Corpus> {
  const set = name === undefined ? undefined : await setNamed(index, name);
  const ofWorkspace = set || (await hasFunctions(index)) ? 'functions' : 'problems';
  const view = set ? (set.hasProblems ? 'problems' : 'set_members') : ofWorkspace;
  const unit = view === 'problems' ? 'problem' : 'function';
  const within = set ? `set_name IN (${set.sides.map(sqlString).join(', ')})` : 'true';
  const condition =
    where === undefined
      ? 'true'
      : asCondition(await expressionIn(await describe(index, view), where, '--where'), '--where');
  // Several sets may hold one problem.
  const once =
    view === 'problems' && !set
      ? 'QUALIFY row_number() OVER (PARTITION BY problem_id ORDER BY set_name) = 1'
      : '';
  await index.run(
    `CREATE OR REPLACE TEMP TABLE corpus AS FROM ${view} WHERE ${within} AND ${condition} ${once}`,
  );
  const relation = await describe(index, 'corpus');
  const [{ size = 0, repos = 0, stubs = 0 } = {}] = await rowsOf<Partial<Record<string, number>>>(
    index,
    `SELECT count(*) AS size, count(DISTINCT ${REPO}) AS repos,
       count(*) FILTER (${relation.columns.has('is_stub') ? 'is_stub' : 'false'}) AS stubs FROM corpus`,
  );
  if (size === 0) {
    throw new InputError(
      where === undefined
        ? 'There are no functions to describe. Run "breakpoint add SOURCE" and "breakpoint analyze" first.'
        : `No ${unit} matches --where ${JSON.stringify(where)}. Try the condition on the view ${view} with "breakpoint sql".`,
    );
  }
  const notices = noticesOf(
    ['filter', where !== undefined && `Only the ${unit}s where ${where}.`],
    [
      'stubs',
      stubs > 0 &&
        `This includes ${counted(stubs, 'stub')}, such as overloads and abstract methods. To leave stubs out, add --where "NOT is_stub".`,
    ],
  );
  return { ...relation, unit, size, repos, set, notices };
}

const USUAL_METRICS = [
  'code_line_count',
  'harmonic',
  'cyclomatic',
  'in_degree',
  'out_degree',
  'body_statements',
  'failing_tests',
];

/** By default: the columns that the set was stratified on, the user's own columns, and the usual metrics. */
export async function corpusMetrics(
  corpus: Corpus,
  given: readonly string[] | undefined,
  flag: string,
): Promise<Expression[]> {
  if (given?.length) return expressionsIn(corpus, given, flag);
  const own = await ownColumnsOf(corpus.index, 'functions', 'problems');
  const [main, more] = [USUAL_METRICS.slice(0, 2), USUAL_METRICS.slice(2)];
  const names = [
    ...new Set([...(corpus.set?.stratify ?? []), ...main, ...own.map(({ name }) => name).sort(), ...more]),
  ].filter((name) => kindOf(corpus.columns.get(name) ?? '') === 'number');
  const found = await varying(corpus, names);
  const metrics: Expression[] = [];
  for (const name of found.length ? found : main) metrics.push(await expressionIn(corpus, name, flag));
  return metrics;
}

/** "4,012 functions from 8 repositories", with the set's name if there is one. */
export const corpusText = (about: Pick<Corpus, 'unit' | 'size' | 'repos'>, set?: string | null): string =>
  `${counted(about.size, about.unit)}${set ? ` of the set ${set},` : ''} from ${counted(about.repos, 'repository', 'repositories')}`;
