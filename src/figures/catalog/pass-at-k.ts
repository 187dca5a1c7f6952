import { passRates } from '../../study/rate-table.js';
import { usualSamples } from '../../study/repeated.js';
import { lineChart, type RatePoint, withSeveral } from '../charts/lines.js';
import type { ResultsFigure } from '../figure.js';
import { leftOutAgents } from '../left-out.js';
import { areLevel } from '../nothing-to-show.js';

export const passAtK: ResultsFigure = {
  name: 'pass-at-k',
  title: 'pass@k',
  showsAgents: true,
  async draw(study, canvas) {
    const by = ['agent', 'solver_series'];
    const most = await usualSamples(study, by);
    if (most < 2) return { reason: 'no agent has two samples on half of its problems' };
    const { rows, notices } = await passRates(study, { by, checks: false }, []);
    const points = withSeveral(
      rows.flatMap(({ agent, solver_series: series, k, rate, low, high, problems }) =>
        rate === null ? [] : [{ agent, series, x: k, rate, low, high, problems } as RatePoint],
      ),
    );
    return {
      spec: lineChart(canvas, {
        points,
        x: { title: 'Samples, k', log: most > 8, steps: true },
        y: 'pass@k',
      }),
      caption: `The probability that at least one of k independent samples succeeds.${await leftOutAgents(study, canvas, points, 'for lack of repeated samples')}`,
      notices,
      nothingToShow: areLevel(points) ? 'more samples solve no more problems' : undefined,
    };
  },
};
