// Fits the model that ships in data/difficulty-model.json.
import { writeFileSync } from 'node:fs';
import { pick } from '../../../src/core/collections.js';
import { surroundings } from '../../../src/difficulty/features/surroundings.js';
import { untold } from '../../../src/difficulty/features/untold.js';
import { foldsBy } from '../../../src/difficulty/held-out.js';
import { fitRasch } from '../../../src/difficulty/irt.js';
import {
  type FittedModel,
  fitDifficultyModel,
  predictDifficulty,
} from '../../../src/difficulty/predictor.js';
import { ofProblems } from '../../../src/difficulty/responses.js';
import { SHIPPED_FILE } from '../../../src/difficulty/shipped.js';
import { featuresOfRows } from '../../../src/difficulty/terms.js';
import { isReason } from '../../../src/stats/reason.js';
import type { CalibrationData } from '../../../src/study/calibration-data.js';

/** This list was fixed before any feature was compared with the results. Centralities are left out because they depend on a repository's size. */
export const FEATURES = [
  'code_line_count',
  'body_tokens',
  'cyclomatic',
  ...Object.keys(untold.columns),
  ...Object.keys(surroundings.columns),
];

export const reposOf = ({ problems }: CalibrationData): string[] =>
  problems.map(({ repo }) => repo as string);

/** The penalty and the spread come from leaving out whole packages. */
function fitOn(data: CalibrationData, rows: number[]): FittedModel {
  const responses = ofProblems(data.responses, rows);
  const repos = reposOf(data);
  const model = fitDifficultyModel(
    responses,
    fitRasch(responses).difficulty,
    featuresOfRows(pick(data.features, ...FEATURES), rows),
    rows.map((row) => repos[row] as string),
  );
  if (isReason(model)) throw new Error(model.reason);
  // A longer function than any in DevEval should still be predicted to be harder.
  const terms = model.terms
    .filter(({ kind }) => kind !== 'missing')
    .map((term): typeof term => (term.kind === 'log' ? { ...term, range: [0, 1e6] } : term));
  return { ...model, terms, offsets: [] };
}

/** Each function's difficulty, and the spread and slope, from a model that was fitted without the function's package. */
export function crossFitted(data: CalibrationData): {
  predicted: number[];
  spread: number[];
  slope: number[];
} {
  const fitted = { predicted: [] as number[], spread: [] as number[], slope: [] as number[] };
  const folds = foldsBy(reposOf(data), 0);
  for (const fold of folds) {
    const model = fitOn(data, folds.filter((other) => other !== fold).flat());
    const values = predictDifficulty(model, featuresOfRows(data.features, fold), fold.length);
    fold.forEach((row, at) => {
      fitted.predicted[row] = values[at] as number;
      fitted.spread[row] = model.spread;
      fitted.slope[row] = model.slope;
    });
  }
  return fitted;
}

export function writeShipped(data: CalibrationData): void {
  const shipped = {
    fitted_on: [...new Set(reposOf(data))].sort(),
    model: fitOn(data, [...data.problems.keys()]),
  };
  const rounded = (_key: string, value: unknown): unknown =>
    typeof value === 'number' ? Number(value.toPrecision(4)) : value;
  writeFileSync(SHIPPED_FILE, `${JSON.stringify(shipped, rounded, 2)}\n`);
}
