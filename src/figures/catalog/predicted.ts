import { groupBy } from '../../core/collections.js';
import { counted } from '../../core/wording.js';
import { fitRasch } from '../../difficulty/irt.js';
import { termsFor } from '../../difficulty/terms.js';
import { t95 } from '../../stats/distributions.js';
import { deviation, mean } from '../../stats/moments.js';
import { isReason } from '../../stats/reason.js';
import { calibrationData, validate } from '../../study/calibration-data.js';
import { NO_METRICS } from '../../study/metrics.js';
import { framed, isNarrow, MAX_POINTS, numberChannel, type SpecPart } from '../charts/frame.js';
import type { ResultsFigure } from '../figure.js';
import { tooFewOutcomes } from '../nothing-to-show.js';
import { COLOURS, DASHED, INK } from '../theme.js';

export const predicted: ResultsFigure = {
  name: 'predicted',
  title: 'Predicted against observed difficulty',
  takes: ['metrics', 'seed', 'bins'],
  async draw(study, { width }, options) {
    const data = await calibrationData(study, options.metrics, '--metrics');
    if (isReason(data)) return data;
    const { responses, problems, features } = data;
    if (termsFor(features).length === 0) return { reason: NO_METRICS };
    const result = validate(data, 'tasks', options.seed ?? 0);
    if (isReason(result)) return result;
    const { difficulty } = fitRasch(responses);
    const rows = problems
      .map(({ problem_id }, at) => ({
        problem_id,
        predicted: result.predicted[at] as number,
        observed: difficulty[at] as number,
      }))
      .filter(({ predicted }) => predicted !== null)
      .sort((a, b) => a.predicted - b.predicted);
    if (rows.length < 10) return { reason: 'fewer than 10 problems have features' };
    const bins = options.bins ?? Math.min(10, Math.floor(rows.length / 10));
    if (rows.length < 2 * bins) return { reason: `${bins} bins need at least ${2 * bins} problems` };
    const means = [...groupBy(rows.entries(), ([at]) => Math.floor((at * bins) / rows.length)).values()].map(
      (entries) => {
        const observed = entries.map(([, row]) => row.observed);
        const half = (t95(observed.length - 1) * deviation(observed)) / Math.sqrt(observed.length);
        return {
          predicted: mean(entries.map(([, row]) => row.predicted)),
          observed: mean(observed),
          low: mean(observed) - half,
          high: mean(observed) + half,
        };
      },
    );
    const stride = Math.ceil(rows.length / MAX_POINTS);
    const channel = (field: string, title: string): SpecPart =>
      numberChannel(field, { zero: false, padding: 6 }, { title, tickCount: 6 });
    const x = channel('predicted', 'Difficulty predicted from features (logits)');
    const y = (field: string): SpecPart => channel(field, 'Rasch difficulty (logits)');
    const ends = [rows[0], rows.at(-1)].map((row) => ({
      predicted: row?.predicted,
      observed: row?.predicted,
    }));
    const layer = [
      {
        mark: { type: 'circle', size: 9, color: INK.line, opacity: rows.length > 300 ? 0.35 : 0.6 },
        encoding: { x, y: y('observed') },
      },
      {
        data: { values: ends },
        mark: { type: 'line', color: INK.quiet, ...DASHED },
        encoding: { x, y: y('observed') },
      },
      {
        data: { values: means },
        mark: { type: 'rule', color: COLOURS[0], strokeWidth: 1.2 },
        encoding: { x, y: y('low'), y2: { field: 'high' } },
      },
      {
        data: { values: means },
        mark: { type: 'point', color: COLOURS[0], size: 30 },
        encoding: { x, y: y('observed') },
      },
    ];
    const areas = `Held-out AUC ${result.model.auc.toFixed(3)}, against ${result.baseline.auc.toFixed(3)} from ability alone.`;
    const note = `n = ${counted(rows.length, 'problem')}${stride > 1 ? `, of which 1 in ${stride} is drawn` : ''}. Blue: means of equal bins, with 95% intervals. ${areas}`;
    return {
      spec: framed(width, note, {
        height: isNarrow(width) ? 170 : 230,
        data: { values: rows.filter((_, at) => at % stride === 0) },
        layer,
      }),
      caption:
        'The predictions use cross-validation with up to five folds. Each problem is predicted by a model that was fitted without that problem and without other problems in the same function. A perfect prediction is on the dashed line.',
      nothingToShow: await tooFewOutcomes(study),
    };
  },
};
