// The Rasch and two-parameter item response models, fitted by their posterior mode.
import { softplus } from '../stats/distributions.js';
import { dot } from '../stats/moments.js';
import type { Reason } from '../stats/reason.js';
import { type Parameters, PRECISION, ScoringSystem } from './irt-system.js';
import { eachCell, type Responses } from './responses.js';

export interface IrtFit extends Parameters {
  logLikelihood: number;
  errors(): Parameters;
}

/** With fewer solvers for each problem, a problem's discrimination would come almost entirely from the prior. */
const MIN_SOLVERS_2PL = 5;
const MAX_STEPS = 500;
const PARTS = ['ability', 'difficulty', 'sharpness'] as const;

function logLikelihood(responses: Responses, { ability, difficulty, sharpness }: Parameters): number {
  const slopes = sharpness.map(Math.exp);
  let total = 0;
  eachCell(responses, (cell, problem) => {
    const gap = (ability[responses.solver[cell] as number] as number) - (difficulty[problem] as number);
    const eta = (slopes[problem] as number) * gap;
    total += (responses.successes[cell] as number) * eta - (responses.trials[cell] as number) * softplus(eta);
  });
  return total;
}

const logPrior = ({ ability, difficulty, sharpness }: Parameters): number =>
  -(
    PRECISION.location * (dot(ability, ability) + dot(difficulty, difficulty)) +
    PRECISION.sharpness * dot(sharpness, sharpness)
  ) / 2;

function moved(from: Parameters, step: Parameters, share: number): Parameters {
  const part = (name: keyof Parameters): Float64Array =>
    from[name].map((value, at) => value + share * (step[name][at] as number));
  return { ability: part('ability'), difficulty: part('difficulty'), sharpness: part('sharpness') };
}

function climb(responses: Responses, start: Parameters, hasSharpness: boolean): IrtFit | undefined {
  const heightAt = (at: Parameters): number => logLikelihood(responses, at) + logPrior(at);
  let [at, height] = [start, heightAt(start)];
  for (let iteration = 0; iteration < MAX_STEPS; iteration++) {
    const system = new ScoringSystem(responses, at, hasSharpness);
    const step = system.step();
    const done = (): IrtFit => ({
      ...at,
      logLikelihood: height - logPrior(at),
      errors: () => system.errors(),
    });
    if (PARTS.every((name) => step[name].every((value) => Math.abs(value) < 1e-5))) return done();
    for (let share = 1; ; share /= 2) {
      // No step improves the posterior any further, within floating-point precision.
      if (share < 1e-6) return done();
      const next = moved(at, step, share);
      const reached = heightAt(next);
      if (!(reached > height)) continue;
      [at, height] = [next, reached];
      break;
    }
  }
  return undefined;
}

export function fitRasch(responses: Responses): IrtFit {
  const zeros = (length: number): Float64Array => new Float64Array(length);
  const { solvers, problems } = responses;
  const fit = climb(
    responses,
    { ability: zeros(solvers), difficulty: zeros(problems), sharpness: zeros(problems) },
    false,
  );
  if (!fit) throw new Error('The Rasch fit did not converge, although its posterior is concave');
  return fit;
}

export function fitTwoParameter(responses: Responses, rasch: Parameters): IrtFit | Reason {
  if (responses.solver.length < MIN_SOLVERS_2PL * responses.problems)
    return { reason: `it needs at least ${MIN_SOLVERS_2PL} agents for each problem, on average` };
  return climb(responses, rasch, true) ?? { reason: `it did not converge in ${MAX_STEPS} steps` };
}
