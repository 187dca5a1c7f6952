// One Fisher scoring step of an item response model. There are many problems, and the parameters of a problem interact
// only with the abilities of its solvers. So we eliminate the problems first, which leaves a small dense linear system
// for the abilities.
import { CholeskyDecomposition, Matrix } from 'ml-matrix';
import { logistic } from '../stats/distributions.js';
import { addAt } from '../stats/moments.js';
import type { Responses } from './responses.js';

/** P(solve) = logistic(e^sharpness * (ability - difficulty)). Sharpness stays 0 in the Rasch model. */
export interface Parameters {
  ability: Float64Array;
  difficulty: Float64Array;
  sharpness: Float64Array;
}

/** The priors are N(0, 3^2) on ability and difficulty, and N(0, 0.5^2) on sharpness. */
export const PRECISION = { location: 1 / 9, sharpness: 4 };

/** The Cholesky factor L of one problem's information matrix, and the problem's gradient multiplied by L⁻¹. */
interface Block {
  l11: number;
  l21: number;
  l22: number;
  h1: number;
  h2: number;
}

export class ScoringSystem {
  readonly #blocks: Block[] = [];
  /**
   * For each cell, the information between the solver's ability and the problem's two parameters, multiplied by L⁻¹.
   */
  readonly #u1: Float64Array;
  readonly #u2: Float64Array;
  readonly #gradient: Float64Array;
  readonly #factor: CholeskyDecomposition;

  constructor(
    readonly responses: Responses,
    at: Parameters,
    readonly hasSharpness: boolean,
  ) {
    this.#u1 = new Float64Array(responses.solver.length);
    this.#u2 = new Float64Array(responses.solver.length);
    this.#gradient = at.ability.map((ability) => -ability * PRECISION.location);
    // The matrix is symmetric, so we sum only half of it here and add the transpose at the end.
    const half = Array.from({ length: responses.solvers }, () => new Float64Array(responses.solvers));
    for (let problem = 0; problem < responses.problems; problem++) this.#eliminate(problem, at, half);
    const information = new Matrix(half);
    information.add(information.transpose()).add(Matrix.eye(half.length, half.length, PRECISION.location));
    this.#factor = new CholeskyDecomposition(information);
  }

  #eliminate(problem: number, at: Parameters, half: Float64Array[]): void {
    const { starts, solver, trials, successes } = this.responses;
    const [u1, u2] = [this.#u1, this.#u2];
    const [start, end] = [starts[problem] as number, starts[problem + 1] as number];
    const [difficulty, sharpness] = [at.difficulty[problem] as number, at.sharpness[problem] as number];
    const a = Math.exp(sharpness);
    let [d11, d21, d22] = [PRECISION.location, 0, PRECISION.sharpness];
    let [g1, g2] = [-difficulty * PRECISION.location, -sharpness * PRECISION.sharpness];
    for (let cell = start; cell < end; cell++) {
      const who = solver[cell] as number;
      const eta = a * ((at.ability[who] as number) - difficulty);
      const p = logistic(eta);
      const weight = (trials[cell] as number) * p * (1 - p);
      const residual = (successes[cell] as number) - (trials[cell] as number) * p;
      addAt(this.#gradient, who, residual * a);
      addAt(half[who] as Float64Array, who, (weight * a * a) / 2);
      u1[cell] = -weight * a * a;
      d11 += weight * a * a;
      g1 -= residual * a;
      if (!this.hasSharpness) continue;
      u2[cell] = weight * a * eta;
      d21 -= weight * a * eta;
      d22 += weight * eta * eta;
      g2 += residual * eta;
    }
    const l11 = Math.sqrt(d11);
    const [l21, h1] = [d21 / l11, g1 / l11];
    const l22 = Math.sqrt(d22 - l21 * l21);
    const h2 = (g2 - l21 * h1) / l22;
    this.#blocks.push({ l11, l21, l22, h1, h2 });
    for (let cell = start; cell < end; cell++) {
      const who = solver[cell] as number;
      const first = (u1[cell] as number) / l11;
      const second = ((u2[cell] as number) - l21 * first) / l22;
      u1[cell] = first;
      u2[cell] = second;
      addAt(this.#gradient, who, -first * h1 - second * h2);
      const line = half[who] as Float64Array;
      addAt(line, who, -(first * first + second * second) / 2);
      for (let other = start; other < cell; other++)
        addAt(line, solver[other] as number, -first * (u1[other] as number) - second * (u2[other] as number));
    }
  }

  step(): Parameters {
    const { problems, starts, solver } = this.responses;
    const ability = Float64Array.from(this.#factor.solve(Matrix.columnVector(this.#gradient)).getColumn(0));
    const [difficulty, sharpness] = [new Float64Array(problems), new Float64Array(problems)];
    this.#blocks.forEach(({ l11, l21, l22, h1, h2 }, problem) => {
      let [y1, y2] = [h1, h2];
      for (let cell = starts[problem] as number; cell < (starts[problem + 1] as number); cell++) {
        y1 -= (this.#u1[cell] as number) * (ability[solver[cell] as number] as number);
        y2 -= (this.#u2[cell] as number) * (ability[solver[cell] as number] as number);
      }
      sharpness[problem] = y2 / l22;
      difficulty[problem] = (y1 - (l21 * y2) / l22) / l11;
    });
    return { ability, difficulty, sharpness };
  }

  /**
   * Standard errors, from the diagonal of the inverse of the whole information matrix. So the error of each parameter
   * includes the uncertainty of the other parameters.
   */
  errors(): Parameters {
    const { solvers, problems, starts, solver } = this.responses;
    const [u1, u2] = [this.#u1, this.#u2];
    const covariance = this.#factor.solve(Matrix.eye(solvers));
    const [difficulty, sharpness] = [new Float64Array(problems), new Float64Array(problems)];
    this.#blocks.forEach(({ l11, l21, l22 }, problem) => {
      const [start, end] = [starts[problem] as number, starts[problem + 1] as number];
      let [k11, k21, k22] = [1, 0, 1];
      for (let cell = start; cell < end; cell++) {
        for (let other = start; other < end; other++) {
          const shared = covariance.get(solver[cell] as number, solver[other] as number);
          k11 += (u1[cell] as number) * shared * (u1[other] as number);
          k21 += (u2[cell] as number) * shared * (u1[other] as number);
          k22 += (u2[cell] as number) * shared * (u2[other] as number);
        }
      }
      const tilt = l21 / l22;
      difficulty[problem] = Math.sqrt(k11 - 2 * tilt * k21 + tilt * tilt * k22) / l11;
      sharpness[problem] = Math.sqrt(k22) / l22;
    });
    return { ability: Float64Array.from(covariance.diag(), Math.sqrt), difficulty, sharpness };
  }
}
