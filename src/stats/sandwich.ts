// Cluster-robust standard errors of a logistic fit.
import { CholeskyDecomposition, EigenvalueDecomposition, inverse, Matrix } from 'ml-matrix';
import { sum } from '../core/collections.js';
import { type Design, derivatives } from './logistic.js';
import { dot } from './moments.js';
import type { Reason } from './reason.js';

export interface Fitted {
  design: Design;
  coefficients: Float64Array;
  information: Matrix;
}

export type RobustError = { se: number; df: number } | Reason;

/** Each cluster is a list of rows. */
type Clusters = readonly (readonly number[])[];

/** A coefficient's number, or a weight for each coefficient. */
type Contrast = number | readonly number[];

const weightsOf = (contrast: Contrast, size: number): number[] =>
  Array.from({ length: size }, (_, at) =>
    typeof contrast === 'number' ? Number(at === contrast) : (contrast[at] ?? 0),
  );

/** The usual sandwich, scaled as statsmodels and Stata scale it. It suits many clusters. */
export function cr1(
  { design, coefficients, information }: Fitted,
  clusters: Clusters,
  wanted: Contrast[],
): RobustError[] {
  const bread = inverse(information);
  const scores = clusters.map((rows) => derivatives(design, coefficients, rows).score);
  const [groups, n] = [clusters.length, sum(design.trials)];
  const scale = ((groups / (groups - 1)) * (n - 1)) / (n - design.size);
  return wanted.map((contrast) => {
    const weights = bread.mmul(Matrix.columnVector(weightsOf(contrast, design.size))).getColumn(0);
    return { se: Math.sqrt(scale * sum(scores.map((score) => dot(weights, score) ** 2))), df: groups - 1 };
  });
}

/**
 * The bias-reduced sandwich estimator, with Bell and McCaffrey's degrees of freedom. We change coordinates so that the
 * information matrix is the identity. A cluster's hat matrix then has one row for each coefficient instead of one row
 * for each attempt.
 */
export function cr2(
  { design, coefficients, information }: Fitted,
  clusters: Clusters,
  wanted: Contrast[],
): RobustError[] {
  const whiten = inverse(new CholeskyDecomposition(information).lowerTriangularMatrix);
  const contrasts = whiten.mmul(new Matrix(wanted.map((one) => weightsOf(one, design.size))).transpose());
  const parts = clusters.map((rows) => {
    const own = derivatives(design, coefficients, rows);
    const hat = whiten.mmul(new Matrix(own.information)).mmul(whiten.transpose());
    const { realEigenvalues: leverages, eigenvectorMatrix: axes } = new EigenvalueDecomposition(hat, {
      assumeSymmetric: true,
    });
    const along = axes.transpose().mmul(contrasts);
    const isAlone = leverages.map((leverage) => leverage > 1 - 1e-8);
    const adjusted = axes.mmul(
      along
        .clone()
        .mulColumnVector(leverages.map((leverage, at) => (isAlone[at] ? 0 : (1 - leverage) ** -0.5))),
    );
    return {
      score: whiten.mmul(Matrix.columnVector(own.score)).getColumn(0),
      adjusted,
      projected: hat.mmul(adjusted),
      alone: along.mulColumnVector(isAlone.map(Number)),
    };
  });
  return wanted.map((_, at) => {
    const length = (matrix: Matrix): number => dot(matrix.getColumn(at), matrix.getColumn(at));
    // If a single cluster determines a coefficient, it leaves no residual, and the standard error would wrongly be 0.
    if (sum(parts.map(({ alone }) => length(alone))) > 0.05 * length(contrasts))
      return { reason: 'the estimate depends on only one cluster, so it has no clustered standard error' };
    const columns = parts.map((part) => ({
      v: part.adjusted.getColumn(at),
      h: part.projected.getColumn(at),
    }));
    let [trace, squared] = [0, 0];
    for (const first of columns) {
      for (const second of columns) {
        const entry = (first === second ? dot(first.v, first.h) : 0) - dot(first.h, second.h);
        if (first === second) trace += entry;
        squared += entry ** 2;
      }
    }
    const variance = sum(parts.map(({ score, adjusted }) => dot(adjusted.getColumn(at), score) ** 2));
    return { se: Math.sqrt(variance), df: trace ** 2 / squared };
  });
}

/** CR2 decomposes a matrix for each cluster, and with many clusters it no longer differs from CR1. */
const MAX_CR2_CLUSTERS = 100;

export const correctionFor = (clusters: number): { name: 'CR1' | 'CR2'; errors: typeof cr2 } =>
  clusters <= MAX_CR2_CLUSTERS ? { name: 'CR2', errors: cr2 } : { name: 'CR1', errors: cr1 };
