import type { Sheet } from '../../core/table.js';
import { counted } from '../../core/wording.js';
import type { CalibrateResult } from '../../pipeline/calibrate/calibrate.js';
import { messagesOf } from '../../study/notices.js';
import { fixed, percent, sheetOf, whole } from './sheet.js';

const MAX_WEIGHTS = 12;

export function calibrateSheets(result: CalibrateResult): Sheet[] {
  const { abilities, two_parameter, model, validation, predicted } = result;
  const scores = validation.flatMap(({ held_out, folds, baseline, model: full }) => [
    ...(baseline ? [{ held_out, folds, from: 'ability alone', ...baseline }] : []),
    ...(full ? [{ held_out, folds, from: 'ability and features', ...full }] : []),
  ]);
  const more = model.weights.length - MAX_WEIGHTS;
  return [
    sheetOf(
      'Ability, in logits',
      abilities,
      [
        ['Agent', (row) => row.solver],
        ['>Problems', (row) => whole(row.problems)],
        ['>Rate', (row) => percent(row.solve_rate)],
        ['>Rasch', (row) => fixed(row.ability)],
        ['>SE', (row) => fixed(row.ability_se)],
        !two_parameter.reason && ['>Two-parameter', (row) => fixed(row.ability_2pl)],
        !two_parameter.reason && ['>SE', (row) => fixed(row.ability_2pl_se)],
      ],
      [
        `${counted(result.attempts, 'attempt')} at ${counted(result.problems, 'problem')}: ${whole(result.never_solved)} never solved, and ${whole(result.always_solved)} always solved.`,
        ...(two_parameter.reason ? [`No two-parameter fit: ${two_parameter.reason}.`] : []),
        ...messagesOf(result.notices),
      ],
    ),
    sheetOf(
      'Difficulty from features',
      model.weights.slice(0, MAX_WEIGHTS),
      [
        ['Feature', (row) => row.term],
        ['>Logits per SD', (row) => fixed(row.weight, 3)],
      ],
      model.reason
        ? [`No model: ${model.reason}.`]
        : [
            `These weights come from ridge regression${more > 0 ? `, and ${more} smaller ones are not shown` : ''}. Correlated features share their weight.`,
            `A predicted difficulty is stored for ${counted(predicted.problems, 'problem')} and ${counted(predicted.functions, 'function')}.`,
          ],
    ),
    sheetOf(
      'Prediction on what was held out',
      scores,
      [
        ['Held out', (row) => row.held_out],
        ['From', (row) => row.from],
        ['>Folds', (row) => whole(row.folds)],
        ['>AUC', (row) => fixed(row.auc, 3)],
        ['>Brier', (row) => fixed(row.brier, 3)],
        ['>Calibration error', (row) => fixed(row.calibration_error, 3)],
      ],
      validation.flatMap(({ held_out, baseline, reason }) =>
        baseline ? [] : [`No prediction on held-out ${held_out}: ${reason}.`],
      ),
    ),
  ];
}
