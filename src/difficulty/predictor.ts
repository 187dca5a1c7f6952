// Predicts a problem's Rasch difficulty from its features, and a solver's chance of success from that difficulty.
import { groupBy } from '../core/collections.js';
import { logistic } from '../stats/distributions.js';
import { emptyDesign, fitLogistic } from '../stats/logistic.js';
import { addAt, type Numbers } from '../stats/moments.js';
import type { Reason } from '../stats/reason.js';
import { fitRidge } from '../stats/ridge.js';
import { PRECISION } from './irt-system.js';
import { eachCell, type Responses } from './responses.js';
import { columnOf, type Features, type Term, termsFor } from './terms.js';

/** Difficulty is linear in the terms, and P(solve) = logistic(the solver's offset - slope * difficulty). */
export interface DifficultyModel {
  intercept: number;
  terms: Term[];
  slope: number;
  offsets: number[];
}

/**
 * A predicted difficulty is uncertain, so logistic(ability - difficulty) would be overconfident. We therefore fit the
 * link (the slope and the offsets) to the responses. Each prediction used here was made without the problem and without
 * its family, which is the group of problems that are linked to it by shared functions.
 */
function fitLink(responses: Responses, predicted: Numbers): Pick<DifficultyModel, 'slope' | 'offsets'> {
  const design = emptyDesign(responses.solvers + 1, 2, responses.trials, responses.successes);
  eachCell(responses, (cell, problem) => {
    design.columns[2 * cell] = (responses.solver[cell] as number) + 1;
    design.values[2 * cell] = 1;
    design.values[2 * cell + 1] = -(predicted[problem] as number);
  });
  const fit = fitLogistic(design, PRECISION.location);
  if (fit.outcome !== 'fitted')
    throw new Error(
      'The fit from predicted difficulty to solve rate did not converge, although it has a prior',
    );
  const [slope = 0, ...offsets] = fit.coefficients;
  // Features that predict nothing can give a negative slope by chance.
  return slope < 0 ? fitLink(responses, new Float64Array(predicted.length)) : { slope, offsets };
}

export function fitDifficultyModel(
  responses: Responses,
  difficulty: Numbers,
  features: Features,
  families: readonly string[],
): DifficultyModel | Reason {
  const terms = termsFor(features);
  if (terms.length === 0) return { reason: 'no feature varies among the problems' };
  const ridge = fitRidge(
    terms.map((term) => columnOf(term, features)),
    difficulty,
    [...groupBy(families.keys(), (at) => families[at]).values()].filter(({ length }) => length > 1),
  );
  return {
    intercept: ridge.intercept,
    terms: terms.map((term, at) => ({ ...term, weight: ridge.weights[at] as number })),
    ...fitLink(responses, ridge.leftOut),
  };
}

export function predictDifficulty(model: DifficultyModel, features: Features, rows: number): Float64Array {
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
