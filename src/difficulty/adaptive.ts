// Chooses the problems of an adaptive run, and estimates the solve rate of the whole set from their outcomes.
// The model is a Bayesian logistic regression of one agent's outcomes on difficulty. docs/methods/adaptive.md explains it.
import { CholeskyDecomposition, Matrix } from 'ml-matrix';
import { sum } from '../core/collections.js';
import { logistic, softplus } from '../stats/distributions.js';
import { generator } from '../stats/generator.js';
import { addAt, dot } from '../stats/moments.js';
import type { KnownDifficulty } from './known-difficulty.js';

/** A solve rate with its 95% interval. */
export interface Estimate {
  rate: number;
  low: number;
  high: number;
}

/**
 * The prior mean and standard deviation of each parameter:
 * - The agent's ability has the prior of the Rasch fit.
 * - The slope is 1 in the Rasch model. A slope of 0, where difficulty says nothing about this agent, is two deviations away.
 * - Problems with a predicted difficulty, and problems with none, may each be harder or easier as a group.
 */
const PRIOR_MEAN = Float64Array.of(0, 1, 0, 0);
const PRIOR_DEVIATION = Float64Array.of(3, 0.5, 2, 2);
const SIZE = PRIOR_MEAN.length;

const DRAWS = 2000;
/** We draw from a normal distribution that is wider than the posterior, so that a long tail is not missed. */
const WIDENING = 1.25;

/** Averaging a logistic curve over an uncertain difficulty gives nearly the same curve, made flatter by this factor. */
const flattening = (deviation: number): number => 1 / Math.sqrt(1 + (Math.PI * deviation ** 2) / 8);

const termsOf = ({ difficulty, deviation, source }: KnownDifficulty): Float64Array =>
  Float64Array.of(1, -difficulty, -Number(source === 'predicted'), -Number(source === 'none')).map(
    (term) => term * flattening(deviation),
  );

const times = (rows: number[][], vector: Float64Array): Float64Array =>
  Float64Array.from(rows, (row) => dot(row, vector));

interface Problem {
  id: string;
  terms: Float64Array;
  isChosen: boolean;
  /** Chosen, and its outcome is still to come. */
  isRunning: boolean;
  /** The share of its samples that were solved. */
  outcome: number | undefined;
}

function logPosterior(seen: Problem[], at: Float64Array): number {
  let total = 0;
  for (let i = 0; i < SIZE; i++)
    total -= (((at[i] as number) - (PRIOR_MEAN[i] as number)) / (PRIOR_DEVIATION[i] as number)) ** 2 / 2;
  for (const { terms, outcome } of seen) {
    const eta = dot(terms, at);
    total += (outcome as number) * eta - softplus(eta);
  }
  return total;
}

/** The covariance of the parameters after these problems. It does not depend on their outcomes. */
function covarianceAfter(problems: Problem[], at: Float64Array): Matrix {
  const information = new Float64Array(SIZE * SIZE);
  for (let i = 0; i < SIZE; i++) information[i * SIZE + i] = (PRIOR_DEVIATION[i] as number) ** -2;
  for (const { terms } of problems) {
    const p = logistic(dot(terms, at));
    for (let i = 0; i < SIZE; i++)
      for (let j = 0; j < SIZE; j++)
        addAt(information, i * SIZE + j, p * (1 - p) * ((terms[i] as number) * (terms[j] as number)));
  }
  const inverse = new CholeskyDecomposition(Matrix.from1DArray(SIZE, SIZE, information)).solve(
    Matrix.eye(SIZE),
  );
  // Rounding errors leave the inverse slightly asymmetric.
  return inverse.add(inverse.transpose()).div(2);
}

/** Newton's method. The posterior is concave, so halving a step that is too long always works. */
function modeOf(seen: Problem[]): Float64Array {
  for (let at: Float64Array = PRIOR_MEAN; ; ) {
    const from = at;
    const gradient = from.map(
      (value, i) => ((PRIOR_MEAN[i] as number) - value) / (PRIOR_DEVIATION[i] as number) ** 2,
    );
    for (const { terms, outcome } of seen) {
      const residual = (outcome as number) - logistic(dot(terms, from));
      for (let i = 0; i < SIZE; i++) addAt(gradient, i, residual * (terms[i] as number));
    }
    const step = times(covarianceAfter(seen, from).to2DArray(), gradient);
    const height = logPosterior(seen, from);
    for (let share = 1; at === from; share /= 2) {
      if (step.every((value) => Math.abs(share * value) < 1e-4)) return from;
      const next = from.map((value, i) => value + share * (step[i] as number));
      if (logPosterior(seen, next) > height) at = next;
    }
  }
}

export class AdaptiveTest {
  readonly #problems: Map<string, Problem>;

  /** Of several equally useful problems, the first is chosen. So `problems` must be in a random order. */
  constructor(problems: readonly KnownDifficulty[]) {
    this.#problems = new Map(
      problems.map((one) => [
        one.id,
        { id: one.id, terms: termsOf(one), isChosen: false, isRunning: false, outcome: undefined },
      ]),
    );
  }

  #where(test: (problem: Problem) => boolean): Problem[] {
    return [...this.#problems.values()].filter(test);
  }

  /** Marks a problem as being attempted. */
  start(id: string): void {
    Object.assign(this.#problems.get(id) as Problem, { isChosen: true, isRunning: true });
  }

  /** `outcome` is from 0 to 1, or undefined after an error. The problem is not chosen again. */
  finish(id: string, outcome: number | undefined): void {
    Object.assign(this.#problems.get(id) as Problem, { isChosen: true, isRunning: false, outcome });
  }

  /** Takes a problem out of the set whose rate is estimated. */
  drop(id: string): void {
    this.#problems.delete(id);
  }

  /**
   * The problem whose outcome would most reduce the variance of the set's rate. Running attempts count as information
   * that is on its way, so that the same question is not asked twice.
   */
  best(): string | undefined {
    const at = modeOf(this.#where(({ outcome }) => outcome !== undefined));
    const asked = this.#where(({ outcome, isRunning }) => isRunning || outcome !== undefined);
    const covariance = Float64Array.from(covarianceAfter(asked, at).to1DArray());
    const between = (left: Float64Array, right: Float64Array): number => {
      let total = 0;
      for (let i = 0; i < SIZE; i++)
        for (let j = 0; j < SIZE; j++)
          total += (left[i] as number) * (covariance[i * SIZE + j] as number) * (right[j] as number);
      return total;
    };
    // How the number of solves among the other problems changes with each parameter.
    const sensitivity = new Float64Array(SIZE);
    const rest = this.#where(({ outcome, isRunning }) => !isRunning && outcome === undefined);
    const variances = rest.map(({ terms }) => {
      const p = logistic(dot(terms, at));
      for (let i = 0; i < SIZE; i++) addAt(sensitivity, i, p * (1 - p) * (terms[i] as number));
      return p * (1 - p);
    });
    let [best, most]: [string | undefined, number] = [undefined, -1];
    rest.forEach(({ id, terms, isChosen }, place) => {
      const variance = variances[place] as number;
      const gain =
        (variance * (1 + between(terms, sensitivity)) ** 2) / (1 + variance * between(terms, terms));
      if (!isChosen && gain > most) [best, most] = [id, gain];
    });
    return best;
  }

  /**
   * The outcomes that were seen, plus the predicted chances of the rest. For the interval we draw the parameters from
   * their posterior by importance sampling, and then draw the outcomes of the rest. Null if no outcome was seen.
   */
  estimate(): Estimate | null {
    const seen = this.#where(({ outcome }) => outcome !== undefined);
    const rest = this.#where(({ outcome }) => outcome === undefined);
    if (seen.length === 0) return null;
    const solved = sum(seen.map(({ outcome }) => outcome as number));
    const rateWith = (more: number): number => (solved + more) / this.#problems.size;
    if (rest.length === 0) return { rate: rateWith(0), low: rateWith(0), high: rateWith(0) };

    const mode = modeOf(seen);
    const height = logPosterior(seen, mode);
    const factor = new CholeskyDecomposition(covarianceAfter(seen, mode)).lowerTriangularMatrix.to2DArray();
    const random = generator(0);
    const normal = (): number => Math.sqrt(-2 * Math.log(random())) * Math.cos(2 * Math.PI * random());
    const weights = new Float64Array(rest.length + 1);
    let expected = 0;
    let noise = new Float64Array(SIZE);
    for (let draw = 0; draw < DRAWS; draw++) {
      // Every second draw mirrors the one before it, which takes most of the random error out of the mean.
      noise = noise.map((value) => (draw % 2 ? -value : normal()));
      const at = times(factor, noise).map((value, i) => (mode[i] as number) + WIDENING * value);
      const weight = Math.exp(logPosterior(seen, at) - height + dot(noise, noise) / 2);
      let more = 0;
      for (const { terms } of rest) {
        const p = logistic(dot(terms, at));
        expected += weight * p;
        if (random() < p) more++;
      }
      addAt(weights, more, weight);
    }
    const total = sum(weights);
    const quantile = (share: number): number => {
      let below = 0;
      return weights.findIndex((weight) => {
        below += weight;
        return below >= share * total;
      });
    };
    const rate = rateWith(expected / total);
    // The curve never reaches 0 or 1, but an agent that has failed everything may really solve nothing.
    return {
      rate,
      low: solved === 0 ? 0 : Math.min(rate, rateWith(quantile(0.025))),
      high: solved === seen.length ? 1 : Math.max(rate, rateWith(quantile(0.975))),
    };
  }
}

/** Chooses up to `count` more problems whose outcomes can be looked up at once. A problem that ended in an error is dropped. */
export function lookUp(
  test: AdaptiveTest,
  count: number,
  outcomeOf: (id: string) => number | undefined,
): string[] {
  const chosen: string[] = [];
  while (chosen.length < count) {
    const id = test.best();
    if (id === undefined) break;
    const outcome = outcomeOf(id);
    if (outcome === undefined) test.drop(id);
    else test.finish(id, outcome);
    chosen.push(id);
  }
  return chosen;
}
