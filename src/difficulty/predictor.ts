// Predicts a problem's Rasch difficulty from its features, and a solver's chance of success from that difficulty.
import { groupBy, sum } from '../core/collections.js';
import { logistic } from '../stats/distributions.js';
import { emptyDesign, fitLogistic } from '../stats/logistic.js';
import { addAt, deviation, mean, type Numbers } from '../stats/moments.js';
import type { Reason } from '../stats/reason.js';
import { fitRidge } from '../stats/ridge.js';
import { PRECISION } from './irt-system.js';
import { eachCell, type Responses } from './responses.js';
import { columnOf, type Features, rescaled, type Term, termsFor } from './terms.js';

/** Difficulty is linear in the terms, and P(solve) = logistic(the solver's offset - slope * difficulty). */
export interface DifficultyModel {
  intercept: number;
  terms: Term[];
  slope: number;
  offsets: number[];
  /** The standard deviation of measured difficulty around the prediction. Absent in models of release 0.1.0. */
  spread?: number | undefined;
}

export type FittedModel = DifficultyModel & { spread: number };

export const MIN_MODEL_PROBLEMS = 20;
export const TOO_FEW: Reason = {
  reason: `it needs at least ${MIN_MODEL_PROBLEMS} problems with graded attempts`,
};
/** How far the slope of a new agent may be from that of the starting model, as a standard deviation. */
const SLOPE_DOUBT = 0.2;
/**
 * The weakest pull toward the starting weights. It says that each of them may be wrong by about 0.1, where a problem's
 * own noise is about 2. With a weaker pull, a small pilot would sometimes move the weights far by chance.
 */
const LEAST_PENALTY = 300;
/** Fewer attempts measure a problem's difficulty too roughly to show how wrong a prediction is. */
const WELL_MEASURED = 5;
/** The starting model's spread counts as much as this many well-measured problems. */
const SPREAD_WEIGHT = 10;

/**
 * A predicted difficulty is uncertain, so logistic(ability - difficulty) would be overconfident. We therefore fit the
 * link (the slope and the offsets) to the responses. Each prediction used here was made without the problem and without
 * its family, which is the group of problems that are linked to it by shared functions.
 */
function fitLink(
  responses: Responses,
  predicted: Numbers,
  known?: number,
): Pick<DifficultyModel, 'slope' | 'offsets'> {
  const design = emptyDesign(responses.solvers + 1, 2, responses.trials, responses.successes);
  eachCell(responses, (cell, problem) => {
    design.columns[2 * cell] = (responses.solver[cell] as number) + 1;
    design.values[2 * cell] = 1;
    design.values[2 * cell + 1] = -(predicted[problem] as number);
  });
  const prior = Array.from({ length: design.size }, (): [number, number] => [0, PRECISION.location]);
  if (known !== undefined) prior[0] = [known, SLOPE_DOUBT ** -2];
  const fit = fitLogistic(design, prior);
  if (fit.outcome !== 'fitted')
    throw new Error(
      'The fit from predicted difficulty to solve rate did not converge, although it has a prior',
    );
  const [slope = 0, ...offsets] = fit.coefficients;
  // Features that predict nothing can give a negative slope by chance.
  return slope < 0 ? fitLink(responses, new Float64Array(predicted.length)) : { slope, offsets };
}

interface LinearFit extends Pick<DifficultyModel, 'intercept' | 'terms'> {
  leftOut: number[];
}

/** The penalty pulls each weight toward the weight that its term already has. Terms in `kept` do not change. */
function fitWeights(
  difficulty: Numbers,
  features: Features,
  groups: number[][],
  terms: Term[],
  kept: Term[] = [],
): LinearFit {
  const known = predictDifficulty({ intercept: 0, terms: [...terms, ...kept] }, features, difficulty.length);
  const rest = known.map((value, at) => (difficulty[at] as number) - value);
  if (terms.length === 0)
    return { intercept: mean(rest), terms: kept, leftOut: Array.from(known, (value) => value + mean(rest)) };
  const ridge = fitRidge(
    terms.map((term) => columnOf(term, features)),
    rest,
    groups,
    terms.some(({ weight }) => weight !== 0) ? LEAST_PENALTY : 0,
  );
  return {
    intercept: ridge.intercept,
    terms: [
      ...terms.map((term, at) => ({ ...term, weight: term.weight + (ridge.weights[at] as number) })),
      ...kept,
    ],
    leftOut: ridge.leftOut.map((value, at) => value + (known[at] as number)),
  };
}

const squaredMisses = ({ leftOut }: LinearFit, difficulty: Numbers): number[] =>
  leftOut.map((value, at) => (value - (difficulty[at] as number)) ** 2);

/** Whether `fit` predicts the problems that were left out better than `other` does, by two standard errors. */
function isClearlyBetter(fit: LinearFit, other: LinearFit, difficulty: Numbers): boolean {
  const theirs = squaredMisses(other, difficulty);
  const gains = squaredMisses(fit, difficulty).map((miss, at) => (theirs[at] as number) - miss);
  return mean(gains) > (2 * deviation(gains)) / Math.sqrt(gains.length);
}

function spreadOf(fit: LinearFit, { starts, trials }: Responses, difficulty: Numbers, known: number): number {
  const misses = squaredMisses(fit, difficulty).filter(
    (_, at) => sum(trials.subarray(starts[at], starts[at + 1])) >= WELL_MEASURED,
  );
  return Math.sqrt((sum(misses) + SPREAD_WEIGHT * known ** 2) / (misses.length + SPREAD_WEIGHT));
}

/** The spread that a model has before any problem is well measured, if it starts from nothing. */
const UNKNOWN_SPREAD = PRECISION.location ** -0.5;

/**
 * With `start`, the results update that model's weights for the features that are given. They replace it only if a
 * model that starts from nothing is clearly better.
 */
export function fitDifficultyModel(
  responses: Responses,
  difficulty: Numbers,
  features: Features,
  families: readonly string[],
  start?: FittedModel,
): FittedModel | Reason {
  const groups = [...groupBy(families.keys(), (at) => families[at]).values()].filter(
    ({ length }) => length > 1,
  );
  const isEnough = responses.problems >= MIN_MODEL_PROBLEMS;
  const own = isEnough ? termsFor(features) : [];
  const fresh = own.length > 0 ? fitWeights(difficulty, features, groups, own) : undefined;
  const given =
    start?.terms.filter(({ feature }) => features[feature]?.some((value) => value !== null)) ?? [];
  const moving = isEnough ? given.flatMap((term) => rescaled(term, features) ?? []) : [];
  const isIn = (terms: Term[]) => (term: Term) => terms.some(({ feature }) => feature === term.feature);
  const updated =
    given.length > 0
      ? fitWeights(
          difficulty,
          features,
          groups,
          [...moving, ...own.filter((term) => term.kind === 'missing' || !isIn(given)(term))],
          given.filter((term) => !isIn(moving)(term)),
        )
      : undefined;
  const fit = updated && !(fresh && isClearlyBetter(fresh, updated, difficulty)) ? updated : fresh;
  if (!fit) return isEnough ? { reason: 'no feature varies among the problems' } : TOO_FEW;
  const known = fit === updated ? start : undefined;
  return {
    intercept: fit.intercept,
    terms: fit.terms,
    ...fitLink(responses, fit.leftOut, known?.slope),
    spread: spreadOf(fit, responses, difficulty, known?.spread ?? UNKNOWN_SPREAD),
  };
}

export function predictDifficulty(
  model: Pick<DifficultyModel, 'intercept' | 'terms'>,
  features: Features,
  rows: number,
): Float64Array {
  const predicted = new Float64Array(rows).fill(model.intercept);
  for (const term of model.terms) {
    columnOf(term, features).forEach((value, row) => {
      addAt(predicted, row, term.weight * value);
    });
  }
  return predicted;
}

export const chanceOfSolving = (model: DifficultyModel, solver: number, difficulty: number): number =>
  logistic((model.offsets[solver] as number) - model.slope * difficulty);

/**
 * Returns null for a row that has none of the model's numeric features, because the result would only be the mean and
 * would look like a real prediction. If the model has only text features, such as the repository, the row must have a
 * value that the model has seen.
 */
export function predictKnown(model: DifficultyModel, features: Features, rows: number): (number | null)[] {
  const numeric = model.terms.filter(({ kind }) => kind === 'linear' || kind === 'log');
  const isKnown = (row: number): boolean =>
    numeric.length > 0
      ? numeric.some(({ feature }) => typeof features[feature]?.[row] === 'number')
      : model.terms.some(
          ({ feature, kind, level }) => kind === 'level' && features[feature]?.[row] === level,
        );
  return Array.from(predictDifficulty(model, features, rows), (value, row) => (isKnown(row) ? value : null));
}
