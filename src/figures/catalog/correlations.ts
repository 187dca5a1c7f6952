import { correlate } from '../../study/correlate.js';
import { metricsOf, NO_METRICS } from '../../study/metrics.js';
import { correlationChart, mostCorrelated } from '../charts/matrix.js';
import type { ResultsFigure } from '../figure.js';
import { tooFewOutcomes } from '../nothing-to-show.js';
import { problemRange } from '../tables/sheet.js';
import { metricCorrelations } from './metric-correlations.js';

/** These metrics are kept first if the figure has no room for all metrics. */
const FIRST = [
  'code_line_count',
  'cyclomatic',
  'in_degree',
  'harmonic',
  'failing_tests',
  'ochiai_rank',
  'n_corruptions',
];

export const correlations: ResultsFigure = {
  name: 'correlations',
  title: 'Correlations among metrics',
  takes: ['metrics'],
  withoutAttempts: metricCorrelations,
  async draw(study, canvas, options) {
    const all = await metricsOf(study, options.metrics, '--metrics');
    if (all.length === 0) return { reason: NO_METRICS };
    const most = options.metrics ? all.length : mostCorrelated(canvas.width);
    const kept = all
      .toSorted((a, b) => Number(FIRST.includes(b.name)) - Number(FIRST.includes(a.name)))
      .slice(0, most);
    const metrics = all.filter((metric) => kept.includes(metric));
    const names = [...metrics.map(({ name }) => name), 'solve_rate'];
    const { rows: found, notices } = await correlate(study, metrics);
    const cells = found.flatMap(({ first, second, n, pearson, spearman }) => {
      const method = names.indexOf(first) > names.indexOf(second) ? 'spearman' : 'pearson';
      const value = method === 'spearman' ? spearman : pearson;
      return first === second || value === null ? [] : { first, second, method, value, n };
    });
    if (cells.length === 0) return { reason: 'fewer than 3 problems have metrics that vary' };
    const note = `n = ${problemRange(cells.map(({ n }) => n))}. Spearman below the diagonal, and Pearson above it.`;
    return {
      spec: correlationChart(canvas, names, cells, note),
      caption:
        "Correlations, with each problem as one observation. A problem's solve rate is averaged over all agents. A cell is blank if one of its two columns is constant.",
      notices,
      nothingToShow: await tooFewOutcomes(study),
    };
  },
};
