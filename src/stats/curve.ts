// A logistic curve in one variable, with a seeded cluster-bootstrap band.
import { sum } from '../core/collections.js';
import { logistic, normalTail, t95 } from './distributions.js';
import { generator } from './generator.js';
import { emptyDesign, fitLogistic } from './logistic.js';
import { addAt, deviation, isConstant, mean, type Numbers, quantile } from './moments.js';
import { isReason, type Reason } from './reason.js';
import type { Fitted } from './sandwich.js';

export interface CurveData {
  x: Numbers;
  trials: Numbers;
  successes: Numbers;
  /** Each row's cluster, numbered from 0 without gaps. */
  cluster: Numbers | Int32Array;
  /** Each row's problem, as a number. */
  problem: Numbers;
}

export interface CurvePoint {
  x: number;
  rate: number;
  low: number;
  high: number;
}

const MIN_CURVE_PROBLEMS = 10;
const REPLICATES = 1000;
/** Each cluster has five sums: two for the score vector and three for the symmetric information matrix. */
const TERMS = 5;

/**
 * For each resample of the clusters, we take one Newton step from the original fit instead of fitting again. This needs
 * no pass over the rows, and it cannot diverge.
 */
function resampledSteps(sums: Float64Array, seed: number): [intercept: number, slope: number][] {
  const [clusters, random] = [sums.length / TERMS, generator(seed)];
  const steps: [number, number][] = [];
  for (let replicate = 0; replicate < REPLICATES; replicate++) {
    let [s0, s1, h00, h01, h11] = [0, 0, 0, 0, 0];
    for (let draw = 0; draw < clusters; draw++) {
      const at = Math.floor(random() * clusters) * TERMS;
      s0 += sums[at] as number;
      s1 += sums[at + 1] as number;
      h00 += sums[at + 2] as number;
      h01 += sums[at + 3] as number;
      h11 += sums[at + 4] as number;
    }
    const determinant = h00 * h11 - h01 * h01;
    if (determinant > 1e-10 * h00 * h11)
      steps.push([(h11 * s0 - h01 * s1) / determinant, (h00 * s1 - h01 * s0) / determinant]);
  }
  return steps;
}

export function tooLittleData({ x, problem }: CurveData): Reason | undefined {
  if (new Set(problem).size < MIN_CURVE_PROBLEMS)
    return { reason: `fewer than ${MIN_CURVE_PROBLEMS} problems have a value` };
  return isConstant(x) ? { reason: 'the metric is constant' } : undefined;
}

/** The log odds are intercept + slope * (x - centre) / spread. */
type CurveFit = Fitted & Record<'centre' | 'spread' | 'intercept' | 'slope', number>;

export function fitCurve({ x, trials, successes }: CurveData): CurveFit | Reason {
  if (sum(successes) === 0) return { reason: 'nothing was solved' };
  if (sum(successes) === sum(trials)) return { reason: 'everything was solved' };
  const [centre, spread] = [mean(x), deviation(x)];
  const design = emptyDesign(2, 2, trials, successes);
  x.forEach((value, row) => {
    design.columns[2 * row + 1] = 1;
    design.values[2 * row] = 1;
    design.values[2 * row + 1] = (value - centre) / spread;
  });
  const fit = fitLogistic(design);
  if (fit.outcome !== 'fitted')
    return { reason: 'the metric separates solved from unsolved attempts perfectly' };
  const [intercept = 0, slope = 0] = fit.coefficients;
  return { ...fit, design, centre, spread, intercept, slope };
}

export function logisticCurve(data: CurveData, grid: readonly number[], seed: number): CurvePoint[] | Reason {
  const fit = tooLittleData(data) ?? fitCurve(data);
  if (isReason(fit)) return fit;
  const { x, trials, successes, cluster } = data;
  const { centre, spread, intercept, slope } = fit;

  let clusters = 0;
  for (const number of cluster) clusters = Math.max(clusters, number + 1);
  const sums = new Float64Array(clusters * TERMS);
  x.forEach((value, row) => {
    const z = (value - centre) / spread;
    const [p, n] = [logistic(intercept + slope * z), trials[row] as number];
    const [residual, weight] = [(successes[row] as number) - n * p, n * p * (1 - p)];
    [residual, residual * z, weight, weight * z, weight * z * z].forEach((term, at) => {
      addAt(sums, (cluster[row] as number) * TERMS + at, term);
    });
  });
  const steps = resampledSteps(sums, seed);
  // Use Hesterberg's expanded percentiles, because plain percentiles give too narrow a band with few clusters.
  const tail = normalTail(Math.sqrt(clusters / (clusters - 1)) * t95(clusters - 1));
  return grid.map((value) => {
    const z = (value - centre) / spread;
    const shifts = Float64Array.from(steps, ([first, second]) => first + second * z).sort();
    const at = (shift: number): number => logistic(intercept + slope * z + shift);
    return { x: value, rate: at(0), low: at(quantile(shifts, tail)), high: at(quantile(shifts, 1 - tail)) };
  });
}
