// The input data that `calibrate` and the figure `predicted` share.
import { sum } from '../core/collections.js';
import { InputError } from '../core/errors.js';
import { foldsBy, type HeldOut, heldOut } from '../difficulty/held-out.js';
import { type FittedModel, MIN_MODEL_PROBLEMS, TOO_FEW } from '../difficulty/predictor.js';
import { SHIPPED, SHIPPED_FEATURES } from '../difficulty/shipped.js';
import { type Features, featuresOfRows } from '../difficulty/terms.js';
import { isReason, type Reason } from '../stats/reason.js';
import { expressionsIn, type Relation } from './expressions.js';
import { familiesOf } from './families.js';
import { type FeatureGroup, featureGroups, wantsDefault } from './feature-groups.js';
import { type FeatureTable, problemFeatures, readFeatures } from './problem-features.js';
import { type Matrix, responseMatrix } from './responses.js';
import type { Study } from './study.js';

export interface CalibrationData extends Matrix {
  /** Every problem of the workspace. */
  all: FeatureTable;
  /** The features of the problems that were tried, in the order of the matrix. */
  features: Features;
  /** The same features, as the items of `--features` group them. */
  groups: FeatureGroup[];
  /** Where the features were read. */
  relation: Relation;
  /** A label for each problem, in the same order. Problems that share a function have the same label. */
  families: string[];
  /** The shipped model, if the fit starts from it. */
  start: FittedModel | undefined;
  /** The same for cross-validation. It is undefined if the shipped model was fitted on one of these repositories. */
  foldStart: FittedModel | undefined;
}

/** There is a limit because the fit stores a dense matrix with a row and a column for each solver. */
const MAX_SOLVERS = 2000;

function ofTried({ ids, features }: FeatureTable, { problems }: Matrix): Features {
  const rowOf = new Map(ids.map((id, row) => [id, row]));
  return featuresOfRows(
    features,
    problems.map(({ problem_id }) => rowOf.get(problem_id) as number),
  );
}

/** The shipped model is about functions that were corrupted here, so it does not apply to imported tasks. */
async function areMostlyOurs(relation: Relation, matrix: Matrix): Promise<boolean> {
  const columns = await expressionsIn(
    relation,
    ['n_corruptions IS NOT NULL AND files_changed IS NULL AND body_tokens IS NOT NULL'],
    '',
  );
  const [isOurs = []] = Object.values(ofTried(await readFeatures(relation, columns), matrix));
  return 2 * isOurs.filter(Boolean).length > isOurs.length;
}

const plainName = (repo: string | null): string => repo?.toLowerCase().replace(/[-_.]+/g, '-') ?? '';

export async function calibrationData(
  study: Study,
  given: readonly string[] | undefined,
  flag = '--features',
): Promise<CalibrationData | Reason> {
  if (!study.hasAgents)
    return { reason: 'oracle and noop are checks, so their results give no information about difficulty' };
  const relation = await problemFeatures(study);
  const groups = await featureGroups(relation, given, flag);
  const expressions = new Map(groups.flatMap(({ features }) => features.map((one) => [one.name, one])));
  const matrix = await responseMatrix(study);
  const { solvers, trials, successes } = matrix.responses;
  if (solvers > MAX_SOLVERS)
    throw new InputError(
      `There are ${solvers} agents, and the limit is ${MAX_SOLVERS}. Select fewer agents with --where.`,
    );
  if (sum(successes) === 0) return { reason: 'nothing was solved, so no problem is harder than another' };
  if (sum(successes) === sum(trials))
    return { reason: 'everything was solved, so no problem is harder than another' };
  const start = wantsDefault(given) && (await areMostlyOurs(relation, matrix)) ? SHIPPED.model : undefined;
  // A feature of the shipped model counts even if these problems all have the same value, because other functions differ.
  if (start)
    for (const one of await expressionsIn(relation, SHIPPED_FEATURES, flag)) expressions.set(one.name, one);
  const isSeen = matrix.problems.some(({ repo }) => SHIPPED.fitted_on.includes(plainName(repo)));
  const all = await readFeatures(relation, [...expressions.values()]);
  return {
    ...matrix,
    start,
    foldStart: isSeen ? undefined : start,
    all,
    groups,
    relation,
    families: await familiesOf(study, matrix.problems),
    features: ofTried(all, matrix),
  };
}

/** Reads further columns for the problems that were tried. */
export async function moreFeatures(data: CalibrationData, columns: string[]): Promise<Features> {
  const { relation } = data;
  return ofTried(await readFeatures(relation, await expressionsIn(relation, columns, '--features')), data);
}

export type Held = 'tasks' | 'repositories';

/** Problems with the same label are in one fold. Problems that share a function always have the same label. */
export function foldsOf(
  { problems, families }: CalibrationData,
  held: Held,
  seed: number,
): { folds: number[][]; labels: string[] } | Reason {
  if (problems.length < MIN_MODEL_PROBLEMS) return TOO_FEW;
  const labels = held === 'tasks' ? families : problems.flatMap(({ repo }) => repo ?? []);
  if (labels.length < problems.length) return { reason: 'some problems have no repository' };
  const folds = foldsBy(labels, seed);
  if (folds.length > 1) return { folds, labels };
  return {
    reason:
      held === 'tasks' ? 'all the problems are linked by shared functions' : 'there is only one repository',
  };
}

export function validate(data: CalibrationData, held: Held, seed: number): HeldOut | Reason {
  const split = foldsOf(data, held, seed);
  return isReason(split)
    ? split
    : heldOut(data.responses, data.features, data.families, split.folds, data.foldStart);
}
