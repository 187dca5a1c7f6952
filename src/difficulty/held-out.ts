// Cross-validates the difficulty model, and compares it with a baseline model that knows only the solver.
import { groupBy, sum } from '../core/collections.js';
import { seededOrder } from '../core/random.js';
import { addAt, mean } from '../stats/moments.js';
import { isReason, type Reason } from '../stats/reason.js';
import { auc, calibration, type ReliabilityBin } from '../stats/scoring.js';
import { fitRasch } from './irt.js';
import {
  chanceOfSolving,
  type DifficultyModel,
  type FittedModel,
  fitDifficultyModel,
  predictDifficulty,
  predictKnown,
} from './predictor.js';
import { eachCell, ofProblems, type Responses } from './responses.js';
import { type Features, featuresOfRows } from './terms.js';

const FOLDS = 5;
export const NO_MIXED_FOLD: Reason = {
  reason: 'no cross-validation fold contains both a solved and an unsolved attempt',
};

export interface Score {
  /** The mean over the folds that contain both solved and unsolved attempts. */
  auc: number;
  brier: number;
  calibration_error: number;
  reliability: ReliabilityBin[];
}

export interface HeldOut {
  folds: number;
  baseline: Score;
  model: Score;
  /**
   * Each problem's difficulty, predicted by the model that was fitted without the problem's fold. Null if the problem
   * has none of that model's features.
   */
  predicted: (number | null)[];
}

/**
 * Splits the problems into folds. Problems with the same label stay together. Groups are assigned from the largest to
 * the smallest, each to the fold that has the fewest problems so far.
 */
export function foldsBy(labels: readonly string[], seed: number): number[][] {
  const groups = seededOrder(
    [...groupBy(labels.keys(), (at) => labels[at] as string)],
    seed,
    ([label]) => label,
  );
  const folds = Array.from({ length: Math.min(FOLDS, groups.length) }, (): number[] => []);
  for (const [, members] of groups.sort(([, a], [, b]) => b.length - a.length)) {
    const emptiest = folds.reduce((least, fold) => (fold.length < least.length ? fold : least));
    for (const member of members) emptiest.push(member);
  }
  return folds;
}

function solverRates({ solvers, solver, trials, successes }: Responses): Float64Array {
  const [tried, solved] = [new Float64Array(solvers).fill(1), new Float64Array(solvers).fill(0.5)];
  solver.forEach((who, cell) => {
    addAt(tried, who, trials[cell] as number);
    addAt(solved, who, successes[cell] as number);
  });
  return solved.map((count, who) => count / (tried[who] as number));
}

/** One fold, the other problems, and the Rasch fit to those others. */
export interface Split {
  fold: number[];
  rest: number[];
  train: Responses;
  test: Responses;
  ability: Float64Array;
  difficulty: Float64Array;
}

export const splitsOf = (responses: Responses, folds: number[][]): Split[] =>
  folds.map((fold) => {
    const rest = folds.filter((other) => other !== fold).flat();
    const train = ofProblems(responses, rest);
    const { ability, difficulty } = fitRasch(train);
    return { fold, rest, train, test: ofProblems(responses, fold), ability, difficulty };
  });

/** Fits a model without the fold, and predicts the difficulty of the fold's problems. */
export function predictFold(
  { fold, rest, train, difficulty }: Split,
  features: Features,
  families: readonly string[],
  start?: FittedModel,
): { model: DifficultyModel | undefined; guesses: Float64Array } {
  const model = fitDifficultyModel(
    train,
    difficulty,
    featuresOfRows(features, rest),
    rest.map((at) => families[at] as string),
    start,
  );
  // A fold whose training problems are all alike can only predict their mean.
  if (isReason(model))
    return { model: undefined, guesses: new Float64Array(fold.length).fill(mean(difficulty)) };
  return { model, guesses: predictDifficulty(model, featuresOfRows(features, fold), fold.length) };
}

/** For each cell of the fold, the solver's ability minus the problem's predicted difficulty, if there is one. */
export function scoresOf({ test, ability }: Split, guesses?: Float64Array): Float64Array {
  const scores = new Float64Array(test.solver.length);
  eachCell(test, (cell, at) => {
    // Round, so that solvers with equal results stay tied even if their sums were added in a different order.
    scores[cell] = Math.fround(ability[test.solver[cell] as number] as number) - (guesses?.[at] ?? 0);
  });
  return scores;
}

export function heldOut(
  responses: Responses,
  features: Features,
  families: readonly string[],
  folds: number[][],
  start?: FittedModel,
): HeldOut | Reason {
  const predicted = new Array<number | null>(responses.problems).fill(null);
  const tally = (): { areas: number[]; chances: Float64Array } => ({
    areas: [],
    chances: new Float64Array(responses.solver.length),
  });
  const [baseline, full] = [tally(), tally()];
  for (const split of splitsOf(responses, folds)) {
    const { fold, train, test } = split;
    const { model, guesses } = predictFold(split, features, families, start);
    const known = model ? predictKnown(model, featuresOfRows(features, fold), fold.length) : [];
    const rates = solverRates(train);
    eachCell(test, (cell, at) => {
      const [who, guess, problem] = [test.solver[cell] as number, guesses[at] as number, fold[at] as number];
      const original = (responses.starts[problem] as number) + cell - (test.starts[at] as number);
      predicted[problem] = known[at] ?? null;
      baseline.chances[original] = rates[who] as number;
      full.chances[original] = model ? chanceOfSolving(model, who, guess) : (rates[who] as number);
    });
    const [without, withFeatures] = [auc(scoresOf(split), test), auc(scoresOf(split, guesses), test)];
    if (without === null || withFeatures === null) continue;
    baseline.areas.push(without);
    full.areas.push(withFeatures);
  }
  if (full.areas.length === 0) return NO_MIXED_FOLD;
  const scored = ({ areas, chances }: typeof full): Score => {
    const { brier, error, bins } = calibration(chances, responses);
    return { auc: sum(areas) / areas.length, brier, calibration_error: error, reliability: bins };
  };
  return { folds: full.areas.length, baseline: scored(baseline), model: scored(full), predicted };
}
