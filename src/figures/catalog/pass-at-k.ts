import { rowsOf } from '../../db/read.js';
import { passRates } from '../../pipeline/study/rate-table.js';
import { mostSamples, stepsUpTo } from '../../pipeline/study/repeated.js';
import { WILSON } from '../charts/frame.js';
import { lineChart, type RatePoint, withSeveral } from '../charts/lines.js';
import type { ResultsFigure } from '../figure.js';

export const passAtK: ResultsFigure = {
  name: 'pass-at-k',
  title: 'pass@k',
  async draw(study, canvas) {
    if ((await mostSamples(study, [])) < 2) return { reason: 'no problem has two samples' };
    // The usual number of samples, since a few problems with more would leave all the others out.
    const [{ most = 2 } = {}] = await rowsOf<{ most?: number }>(
      study.index,
      `SELECT max(usual) AS most FROM (
         SELECT quantile_disc(n, 0.5) AS usual FROM (SELECT solver, count(y) AS n FROM ${study.attempts()} GROUP BY solver, problem_id) WHERE n > 1 GROUP BY solver)`,
    );
    const { rows, notes } = await passRates(
      study,
      { by: ['agent', 'solver'], checks: false },
      stepsUpTo(most),
    );
    const points = withSeveral(
      rows.flatMap(({ agent, solver, k, rate, low, high, problems }) =>
        rate === null ? [] : [{ agent, series: solver, x: k, rate, low, high, problems } as RatePoint],
      ),
    );
    return {
      spec: lineChart(
        { points, x: { title: 'Samples, k', log: most > 8, steps: true }, y: 'pass@k', note: WILSON },
        canvas,
      ),
      caption: ['The chance that one of k independent samples succeeds.', ...notes].join(' '),
    };
  },
};
