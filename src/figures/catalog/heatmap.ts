import { InputError } from '../../core/errors.js';
import { quantileBins } from '../../study/bins.js';
import { evenPart } from '../../study/coverage.js';
import { asNumber, type Expression, expressionsIn } from '../../study/expressions.js';
import { ratesBy } from '../../study/rates.js';
import { isNarrow } from '../charts/frame.js';
import { matrixChart } from '../charts/matrix.js';
import type { ResultsFigure } from '../figure.js';
import { tooFewOutcomes } from '../nothing-to-show.js';
import { inSentence, titleOf } from '../wording.js';

const wholePercent = (share: number | null): string => (100 * (share ?? 0)).toFixed(0);

export const heatmap: ResultsFigure = {
  name: 'heatmap',
  title: 'Solve rate by complexity and centrality',
  takes: ['metrics', 'bins'],
  async draw(all, canvas, options) {
    const { part: study, notices } = await evenPart(all);
    const axes = await expressionsIn(study, options.metrics ?? ['code_line_count', 'harmonic'], '--metrics');
    if (axes.length !== 2)
      throw new InputError('heatmap takes two metrics, as in --metrics cyclomatic,pagerank.');
    const [first, second] = axes as [Expression, Expression];
    const count = options.bins ?? (isNarrow(canvas.width) ? 3 : 4);
    const [x, y] = [
      await quantileBins(study, asNumber(first), count),
      await quantileBins(study, asNumber(second), count),
    ];
    if (x.bins.length < 2 || y.bins.length < 2)
      return { reason: `${(x.bins.length < 2 ? first : second).name} is constant or NULL` };
    const cells = (await ratesBy(study, { by: [x.sql, y.sql] })).flatMap((group) => {
      const [column, row] = [x.bins[group.keys[0] as number], y.bins[group.keys[1] as number]];
      const [{ rate, low, high, problems }] = group.rates;
      if (!column || !row || rate === null) return [];
      const detail = [
        `${wholePercent(low)}–${wholePercent(high)}%`,
        `n = ${problems.toLocaleString('en-US')}`,
      ];
      const text = `${wholePercent(rate)}%`;
      return [{ row: row.label, column: column.label, value: rate, low, high, problems, text, detail }];
    });
    if (cells.length === 0) return { reason: 'no problem has both metrics' };
    return {
      spec: matrixChart(canvas, {
        cells,
        rows: y.bins.map(({ label }) => label).reverse(),
        columns: x.bins.map(({ label }) => label),
        titles: { rows: titleOf(second.name), columns: titleOf(first.name) },
        colour: { domain: [0, 1], title: study.rateName, format: '.0%' },
        note: 'Each cell: the rate of all agents together, and its 95% Wilson interval. n counts problems.',
      }),
      caption: `${study.rateName} in quantile bins of ${inSentence(first.name)} and ${inSentence(second.name)}. Tied values share a bin, and a blank cell contains no problems.`,
      notices,
      nothingToShow: await tooFewOutcomes(study),
    };
  },
};
