// Cross-validates the difficulty model, and compares it with a baseline model that knows only the solver.
import { groupBy, sum } from '../core/collections.js';
import { seededOrder } from '../core/random.js';
import { addAt, mean } from '../stats/moments.js';
import { isReason, type Reason } from '../stats/reason.js';
import { auc, calibration, type ReliabilityBin } from '../stats/scoring.js';
import { fitRasch } from './irt.js';
import { chanceOfSolving, fitDifficultyModel, predictDifficulty, predictKnown } from './predictor.js';
import { eachCell, ofProblems, type Responses } from './responses.js';
import { type Features, featuresOfRows } from './terms.js';

const FOLDS = 5;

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

export function heldOut(
  responses: Responses,
  features: Features,
  families: readonly string[],
  folds: number[][],
): HeldOut | Reason {
  const predicted = new Array<number | null>(responses.problems).fill(null);
  const tally = (): { areas: number[]; chances: Float64Array } => ({
    areas: [],
    chances: new Float64Array(responses.solver.length),
  });
  const [baseline, full] = [tally(), tally()];
  for (const fold of folds) {
    const rest = folds.filter((other) => other !== fold).flat();
    const [train, test] = [ofProblems(responses, rest), ofProblems(responses, fold)];
    const { ability, difficulty } = fitRasch(train);
    const fitted = fitDifficultyModel(
      train,
      difficulty,
      featuresOfRows(features, rest),
      rest.map((at) => families[at] as string),
    );
    // A fold whose training problems are all alike can only predict their mean.
    const model = isReason(fitted) ? undefined : fitted;
    const guesses = model
      ? predictDifficulty(model, featuresOfRows(features, fold), fold.length)
      : new Float64Array(fold.length).fill(mean(difficulty));
    const known = model ? predictKnown(model, featuresOfRows(features, fold), fold.length) : [];
    const rates = solverRates(train);
    const [alone, together] = [new Float64Array(test.solver.length), new Float64Array(test.solver.length)];
    eachCell(test, (cell, at) => {
      const [who, guess, problem] = [test.solver[cell] as number, guesses[at] as number, fold[at] as number];
      const original = (responses.starts[problem] as number) + cell - (test.starts[at] as number);
      predicted[problem] = known[at] ?? null;
      // Round, so that solvers with equal results stay tied even if their sums were added in a different order.
      alone[cell] = Math.fround(ability[who] as number);
      together[cell] = (alone[cell] as number) - guess;
      baseline.chances[original] = rates[who] as number;
      full.chances[original] = model ? chanceOfSolving(model, who, guess) : (rates[who] as number);
    });
    const [without, withFeatures] = [auc(alone, test), auc(together, test)];
    if (without === null || withFeatures === null) continue;
    baseline.areas.push(without);
    full.areas.push(withFeatures);
  }
  if (full.areas.length === 0)
    return { reason: 'no cross-validation fold contains both a solved and an unsolved attempt' };
  const scored = ({ areas, chances }: typeof full): Score => {
    const { brier, error, bins } = calibration(chances, responses);
    return { auc: sum(areas) / areas.length, brier, calibration_error: error, reliability: bins };
  };
  return { folds: full.areas.length, baseline: scored(baseline), model: scored(full), predicted };
}
