import { corpusMetrics, corpusText, openCorpus } from '../../study/corpus/corpus.js';
import { corpusCorrelations } from '../../study/corpus/correlations.js';
import { correlationChart, mostCorrelated } from '../charts/matrix.js';
import type { SetFigure } from '../figure.js';
import { countRange } from '../tables/sheet.js';

export const metricCorrelations: SetFigure = {
  name: 'metric-correlations',
  title: 'Correlations within and across repositories',
  takes: ['metrics'],
  async drawSet(index, width, options) {
    const corpus = await openCorpus(index, options);
    const all = await corpusMetrics(corpus, options.metrics, '--metrics');
    const metrics = options.metrics ? all : all.slice(0, mostCorrelated(width));
    if (metrics.length < 2) return { reason: 'a correlation needs two metrics that vary' };
    const names = metrics.map(({ name }) => name);
    const isAlone = corpus.repos === 1;
    const cells = (await corpusCorrelations(corpus, metrics)).flatMap(
      ({ scope, first, second, n, ...row }) => {
        const isAbove = names.indexOf(first) < names.indexOf(second);
        const method = isAbove && isAlone ? 'pearson' : 'spearman';
        const value = row[method];
        const isShown = scope === (isAbove && !isAlone ? 'within' : 'all') && first !== second;
        return isShown && value !== null ? { first, second, scope, method, value, n } : [];
      },
    );
    if (cells.length === 0) return { reason: `fewer than 3 ${corpus.unit}s have metrics that vary` };
    const halves = isAlone
      ? 'Spearman below the diagonal, and Pearson above it.'
      : 'Spearman correlations, across all repositories below the diagonal, and within repositories above it.';
    const sizes = cells.map(({ n }) => n);
    return {
      spec: correlationChart({ width }, names, cells, `n = ${countRange(sizes, corpus.unit)}. ${halves}`),
      caption: `Correlations among the metrics of ${corpusText(corpus, corpus.set?.name)}. A cell is blank if one of its two columns is constant.`,
      notices: corpus.notices,
      nothingToShow: Math.max(...sizes) < 10 ? `there are fewer than 10 ${corpus.unit}s` : undefined,
    };
  },
};
