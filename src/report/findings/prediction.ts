// How well do the metrics predict the results on problems that the model has not seen?
import { termsFor } from '../../difficulty/terms.js';
import { sentence, span } from '../../figures/tables/sheet.js';
import { signed } from '../../figures/wording.js';
import { ablate } from '../../pipeline/calibrate/ablate.js';
import { isReason } from '../../stats/reason.js';
import { calibrationData, foldsOf } from '../../study/calibration-data.js';
import { NO_METRICS } from '../../study/metrics.js';
import { type Answer, needsMoreProblems, type StudiedSet, said } from './finding.js';

const area = (value: number): string => signed(value, 3);

const estimate = (value: number | null, low: number | null, high: number | null): string =>
  `${area(value ?? 0)}${low === null ? '' : ` (${span(low, high, area)})`}`;

export async function predictionFinding(set: StudiedSet): Promise<Answer> {
  const data = await calibrationData(set.study, undefined);
  if (isReason(data)) return said(`The data cannot say. ${sentence(data.reason)}`);
  if (termsFor(data.features).length === 0) return said(`The data cannot say, because ${NO_METRICS}.`);
  const folds = foldsOf(data, 'tasks', 0);
  if (isReason(folds)) return needsMoreProblems(set, `The data cannot say, because ${folds.reason}.`);
  const { rows } = await ablate(data, 0, { byFamily: false });
  const [size, all] = ['size alone', 'all'].map((name) => rows.find(({ features }) => features === name));
  if (!all) throw new Error('An ablation always has the row "all".');
  const isClear = all.gain_low !== null && all.gain_low > 0;
  const { text } = said(
    isClear
      ? 'The metrics predict which attempts succeed on held-out problems.'
      : 'There is no clear evidence yet that the metrics predict results on held-out problems.',
    `Their AUC is ${estimate(all.auc, all.low, all.high)}, where 0.5 is chance and 1 is perfect.`,
    `The gain over knowing only the agent is ${estimate(all.gain, all.gain_low, all.gain_high)}.`,
    size !== undefined &&
      `The gain over knowing the agent and the size is ${estimate(size.difference, size.difference_low, size.difference_high)}.`,
    all.repo_auc !== null &&
      `On held-out repositories, the AUC is ${estimate(all.repo_auc, all.repo_low, all.repo_high)}.`,
  );
  return isClear ? said(text) : needsMoreProblems(set, text);
}
