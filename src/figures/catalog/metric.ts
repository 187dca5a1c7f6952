import { groupBy } from '../../core/collections.js';
import { someNames } from '../../core/wording.js';
import { quantileBins } from '../../study/bins.js';
import { seriesFor } from '../../study/coverage.js';
import { curvesOf, samplesAgainst } from '../../study/curves.js';
import { asNumber, expressionIn } from '../../study/expressions.js';
import { metricsToShow, NO_METRICS } from '../../study/metrics.js';
import { ratesBy } from '../../study/rates.js';
import type { Study } from '../../study/study.js';
import { lineChart, pointsOf } from '../charts/lines.js';
import type { ResultsFigure } from '../figure.js';
import { titleOf } from '../wording.js';
import { distributions } from './distributions.js';

/**
 * Prefers difficulty, its two components (size and centrality), and the Ochiai rank. If none varies, uses other
 * metrics.
 */
const defaultMetrics = (study: Study): Promise<string[]> =>
  metricsToShow(study, ['difficulty', 'code_line_count', 'harmonic', 'ochiai_rank'], 3);

export const metric: ResultsFigure = {
  name: 'metric',
  title: 'Solve rate against a metric',
  takes: ['metric', 'seed'],
  withoutAttempts: distributions,
  variants: async (study) => (await defaultMetrics(study)).map((name) => ({ metric: name })),
  async draw(study, canvas, options) {
    const name = options.metric ?? (await defaultMetrics(study))[0];
    if (name === undefined) return { reason: NO_METRICS };
    const expression = await expressionIn(study, name, '--metric');
    const value = asNumber(expression);
    const { sql, bins, distinct } = await quantileBins(study, value, 5);
    if (distinct < 2) return { reason: `${name} is ${distinct ? 'constant' : 'NULL for every attempt'}` };
    const points = pointsOf(
      await ratesBy(study, { by: ['agent', await seriesFor(study, [expression]), sql] }),
      ({ keys }) => bins[keys[2] as number]?.middle,
    );
    if (points.length === 0) return { reason: `${name} is NULL for every attempt that counts` };
    const samples = await samplesAgainst(study, expression);
    const [{ scale }, curves] = [samples, curvesOf(samples, options.seed ?? 0)];
    const agentOf = new Map(points.map(({ series, agent }) => [series, agent]));
    const placed = curves.flatMap(({ solver, points: own }) =>
      own.map((point) => ({ ...point, series: solver, agent: agentOf.get(solver) ?? solver })),
    );
    const fitted = curves.filter(({ reason }) => !reason);
    const units = [
      ...new Set(
        fitted.map(({ clustered_by }) => (clustered_by === 'problem' ? 'problems' : 'repositories')),
      ),
    ];
    const without = [...groupBy(curves, ({ reason }) => reason)].flatMap(([why, own]) => {
      const names = own.map(({ solver }) => solver);
      return why === null ? [] : ` No curve for ${someNames(names, 3)}: ${why}.`;
    });
    const bands = units.length
      ? ` Curves: logistic fits, with 95% bands from a bootstrap over ${units.join(' or ')}.`
      : '';
    return {
      spec: lineChart(canvas, {
        points,
        ...(placed.length ? { curves: placed } : {}),
        x: { title: titleOf(name), log: scale !== 'linear', fromZero: scale === 'log1p' },
        y: study.rateName,
        note: `Points: quantile bins, with 95% Wilson intervals.${bands}`,
      }),
      caption: `${study.rateName} against ${name}. Each point is placed at the median of its bin.${without.join('')}`,
    };
  },
};
