// The input data that `calibrate` and the figure `predicted` share.
import { sum } from '../core/collections.js';
import { InputError } from '../core/errors.js';
import { MODEL_FEATURES } from '../difficulty/features/families.js';
import { foldsBy, type HeldOut, heldOut } from '../difficulty/held-out.js';
import { type Features, featuresOfRows } from '../difficulty/terms.js';
import type { Reason } from '../stats/reason.js';
import { expressionsIn } from './expressions.js';
import { familiesOf } from './families.js';
import { varying } from './metrics.js';
import { type FeatureTable, problemFeatures, readFeatures } from './problem-features.js';
import { type Matrix, responseMatrix } from './responses.js';
import type { Study } from './study.js';

export interface CalibrationData extends Matrix {
  /** Every problem of the workspace. */
  all: FeatureTable;
  /** The features of the problems that were tried, in the order of the matrix. */
  features: Features;
  /** A label for each problem, in the same order. Problems that share a function have the same label. */
  families: string[];
}

export const MIN_MODEL_PROBLEMS = 20;
export const TOO_FEW: Reason = {
  reason: `it needs at least ${MIN_MODEL_PROBLEMS} problems with graded attempts`,
};
/** There is a limit because the fit stores a dense matrix with a row and a column for each solver. */
const MAX_SOLVERS = 2000;

export async function calibrationData(
  study: Study,
  given: readonly string[] | undefined,
  flag = '--features',
): Promise<CalibrationData | Reason> {
  if (!study.hasAgents)
    return { reason: 'oracle and noop are checks, so their results give no information about difficulty' };
  const relation = await problemFeatures(study);
  const names = given?.length ? given : await varying(relation, MODEL_FEATURES);
  const expressions = await expressionsIn(relation, names, flag);
  const matrix = await responseMatrix(study);
  const { solvers, trials, successes } = matrix.responses;
  if (solvers > MAX_SOLVERS)
    throw new InputError(
      `There are ${solvers} agents, and the limit is ${MAX_SOLVERS}. Select fewer agents with --where.`,
    );
  if (sum(successes) === 0) return { reason: 'nothing was solved, so no problem is harder than another' };
  if (sum(successes) === sum(trials))
    return { reason: 'everything was solved, so no problem is harder than another' };
  const all = await readFeatures(relation, expressions);
  const rowOf = new Map(all.ids.map((id, row) => [id, row]));
  return {
    ...matrix,
    all,
    families: await familiesOf(study, matrix.problems),
    features: featuresOfRows(
      all.features,
      matrix.problems.map(({ problem_id }) => rowOf.get(problem_id) as number),
    ),
  };
}

/** Cross-validation. Problems that share a function are always in one fold. */
export function validate(
  data: CalibrationData,
  held: 'tasks' | 'repositories',
  seed: number,
): HeldOut | Reason {
  const { responses, problems, features, families } = data;
  if (problems.length < MIN_MODEL_PROBLEMS) return TOO_FEW;
  const labels: (string | null)[] = held === 'tasks' ? families : problems.map(({ repo }) => repo);
  if (labels.includes(null)) return { reason: 'some problems have no repository' };
  const folds = foldsBy(labels as string[], seed);
  if (folds.length > 1) return heldOut(responses, features, families, folds);
  return {
    reason:
      held === 'tasks' ? 'all the problems are linked by shared functions' : 'there is only one repository',
  };
}
