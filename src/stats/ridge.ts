// Ridge regression on centred columns, with the penalty that predicts best when each row is left out in turn.
import { EigenvalueDecomposition, Matrix, solve } from 'ml-matrix';
import { dot, mean, type Numbers } from './moments.js';

export interface RidgeFit {
  penalty: number;
  intercept: number;
  weights: number[];
  /** The prediction for each row, with the row's own influence on the weights removed. */
  leftOut: number[];
}

export const PENALTIES: number[] = [0.1, 0.3, 1, 3, 10, 30, 100, 300, 1000, 3000, 10_000];

/**
 * The prediction errors of a group's rows when the whole group is left out: (I - ZZ')⁻¹ r. We solve whichever of the
 * two equivalent systems is smaller.
 */
function missesTogether(z: Matrix, residuals: number[]): number[] {
  const r = Matrix.columnVector(residuals);
  if (z.rows <= z.columns) return solve(Matrix.eye(z.rows).sub(z.mmul(z.transpose())), r).getColumn(0);
  const inner = Matrix.eye(z.columns).sub(z.transpose().mmul(z));
  return z
    .mmul(solve(inner, z.transpose().mmul(r)))
    .add(r)
    .getColumn(0);
}

/** The rows of each of the `groups` are left out together. */
export function fitRidge(
  columns: readonly Float64Array[],
  target: Numbers,
  groups: readonly number[][] = [],
  leastPenalty = 0,
): RidgeFit {
  const [n, intercept] = [target.length, mean(target)];
  const y = Float64Array.from(target).map((value) => value - intercept);
  const gram = new Matrix(columns.map((first) => columns.map((second) => dot(first, second))));
  const { realEigenvalues: spreads, eigenvectorMatrix: axes } = new EigenvalueDecomposition(gram, {
    assumeSymmetric: true,
  });
  const rotated = axes
    .transpose()
    .mmul(new Matrix([...columns]))
    .to2DArray();
  const pulls = rotated.map((column) => dot(column, y));
  const fits = PENALTIES.filter((penalty) => penalty >= leastPenalty).map((penalty) => {
    const [fitted, leverage] = [new Float64Array(n), new Float64Array(n)];
    const weights = pulls.map((pull, axis) => pull / ((spreads[axis] as number) + penalty));
    rotated.forEach((column, axis) => {
      const [weight, shrink] = [weights[axis] as number, 1 / ((spreads[axis] as number) + penalty)];
      for (let row = 0; row < n; row++) {
        const value = column[row] as number;
        fitted[row] = (fitted[row] as number) + weight * value;
        leverage[row] = (leverage[row] as number) + shrink * value * value;
      }
    });
    const misses = (base: number): Float64Array => {
      const residuals = y.map((value, row) => value - (fitted[row] as number));
      const all = residuals.map((value, row) => value / (1 - base - (leverage[row] as number)));
      const scaled = (row: number): number[] => [
        Math.sqrt(base),
        ...rotated.map(
          (column, axis) => (column[row] as number) / Math.sqrt((spreads[axis] as number) + penalty),
        ),
      ];
      for (const rows of groups.filter(({ length }) => length < n)) {
        const together = missesTogether(
          new Matrix(rows.map(scaled)),
          rows.map((row) => residuals[row] as number),
        );
        for (const [at, row] of rows.entries()) all[row] = together[at] as number;
      }
      return all;
    };
    const withIntercept = misses(1 / n);
    return { penalty, weights, misses, error: dot(withIntercept, withIntercept) };
  });
  const best = fits.reduce((kept, fit) => (fit.error < kept.error ? fit : kept));
  return {
    penalty: best.penalty,
    intercept,
    weights: axes.mmul(Matrix.columnVector(best.weights)).getColumn(0),
    leftOut: Array.from(best.misses(0), (miss, row) => (target[row] as number) - miss),
  };
}
