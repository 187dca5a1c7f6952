// Logistic regression by Newton's method, on rows of successes out of trials.
import { CholeskyDecomposition, Matrix } from 'ml-matrix';
import { logistic, softplus } from './distributions.js';
import { addAt, dot, type Numbers } from './moments.js';

/**
 * A sparse design matrix. Each row has `width` entries, which can be in any of the `size` columns. It is sparse because
 * the effect of one agent applies to few rows.
 */
export interface Design {
  size: number;
  width: number;
  columns: Int32Array;
  values: Float64Array;
  trials: Numbers;
  successes: Numbers;
}

export interface Derivatives {
  score: Float64Array;
  information: Float64Array[];
}

export type LogisticFit =
  | { outcome: 'fitted'; coefficients: Float64Array; information: Matrix; logLikelihood: number }
  | { outcome: 'separated' }
  /** `column` is a linear combination of the columns before it. */
  | { outcome: 'collinear'; column: number };

/** If the data are perfectly separated, the steps never get smaller. Otherwise about a dozen steps are enough. */
const MAX_STEPS = 40;

export function emptyDesign(size: number, width: number, trials: Numbers, successes: Numbers): Design {
  const entries = trials.length * width;
  return {
    size,
    width,
    columns: new Int32Array(entries),
    values: new Float64Array(entries),
    trials,
    successes,
  };
}

function predictor({ width, columns, values }: Design, coefficients: Float64Array, row: number): number {
  let total = 0;
  for (let at = row * width; at < (row + 1) * width; at++)
    total += (values[at] as number) * (coefficients[columns[at] as number] as number);
  return total;
}

/** The gradient and the information matrix of the log-likelihood, over the given rows. Default: all rows. */
export function derivatives(
  design: Design,
  coefficients: Float64Array,
  rows?: readonly number[],
): Derivatives {
  const { size, width, columns, values, trials, successes } = design;
  const score = new Float64Array(size);
  const information = Array.from({ length: size }, () => new Float64Array(size));
  for (let step = 0; step < (rows ?? trials).length; step++) {
    const row = rows ? (rows[step] as number) : step;
    const [n, won] = [trials[row] as number, successes[row] as number];
    const eta = predictor(design, coefficients, row);
    // With separated data, 1 - p would round to 0, and the fit would wrongly appear to have converged.
    const p = logistic(eta);
    const q = eta > 10 ? logistic(-eta) : 1 - p;
    for (let at = row * width; at < (row + 1) * width; at++) {
      const value = values[at] as number;
      addAt(score, columns[at] as number, value * (won * q - (n - won) * p));
      const line = information[columns[at] as number] as Float64Array;
      for (let other = row * width; other < (row + 1) * width; other++)
        addAt(line, columns[other] as number, n * p * q * (value * (values[other] as number)));
    }
  }
  return { score, information };
}

function logLikelihood(design: Design, coefficients: Float64Array): number {
  let total = 0;
  for (let row = 0; row < design.trials.length; row++) {
    const eta = predictor(design, coefficients, row);
    total += (design.successes[row] as number) * eta - (design.trials[row] as number) * softplus(eta);
  }
  return total;
}

/** `prior` gives the centre and the precision of a normal prior on each coefficient. */
export function fitLogistic(
  design: Design,
  prior: readonly [centre: number, precision: number][] = [],
): LogisticFit {
  let coefficients = new Float64Array(design.size);
  const precisions = Array.from(coefficients, (_, at) => prior[at]?.[1] ?? 0);
  const gaps = (at: Float64Array): Float64Array =>
    at.map((value, column) => value - (prior[column]?.[0] ?? 0));
  const pulls = (at: Float64Array): Float64Array =>
    gaps(at).map((gap, column) => gap * (precisions[column] as number));
  const objective = (at: Float64Array): number => logLikelihood(design, at) - dot(gaps(at), pulls(at)) / 2;
  let best = objective(coefficients);
  for (let iteration = 0; iteration < MAX_STEPS; iteration++) {
    const slopes = derivatives(design, coefficients);
    const information = new Matrix(slopes.information).add(Matrix.diag(precisions));
    const factor = new CholeskyDecomposition(information);
    const column = factor.lowerTriangularMatrix
      .diag()
      .findIndex((pivot, at) => !(pivot ** 2 > 1e-10 * information.get(at, at)));
    if (column >= 0) return iteration === 0 ? { outcome: 'collinear', column } : { outcome: 'separated' };
    const score = pulls(coefficients).map((pull, at) => (slopes.score[at] as number) - pull);
    const step = factor.solve(Matrix.columnVector(score)).getColumn(0);
    if (step.every((value) => Math.abs(value) < 1e-8))
      return {
        outcome: 'fitted',
        coefficients,
        information,
        logLikelihood: logLikelihood(design, coefficients),
      };
    for (let share = 1; share > 1e-6; share /= 2) {
      const next = coefficients.map((value, at) => value + share * (step[at] as number));
      const reached = objective(next);
      if (reached < best - 1e-9 * Math.abs(best)) continue;
      [coefficients, best] = [next, reached];
      break;
    }
  }
  return { outcome: 'separated' };
}
