import { someNames } from '../../core/wording.js';
import { rowsOf } from '../../db/read.js';
import { t95 } from '../../stats/distributions.js';
import { ratesBy } from '../../study/rates.js';
import { isNarrow, logAxis, numberChannel } from '../charts/frame.js';
import { pointsOf } from '../charts/lines.js';
import { type PointWithIntervals, scatterChart } from '../charts/scatter.js';
import type { ResultsFigure } from '../figure.js';
import { allAtAnEnd } from '../nothing-to-show.js';

export const cost: ResultsFigure = {
  name: 'cost',
  title: 'Cost against solve rate',
  showsAgents: true,
  async draw(study, canvas) {
    const costs = await rowsOf<{ solver: string; mean: number; deviation: number | null; problems: number }>(
      study.index,
      `SELECT solver, avg(own) AS mean, stddev_samp(own) AS deviation, count(*) AS problems
       FROM (
         SELECT solver_series AS solver, CASE WHEN count(cost) = count(*) THEN avg(cost) END AS own
         FROM ${study.attempts({ per: ['solver_series'] })} WHERE y IS NOT NULL AND status = 'graded' GROUP BY solver_series, problem_id
       ) GROUP BY solver HAVING count(own) = count(*) AND avg(own) > 0`,
    );
    if (costs.length === 0) return { reason: 'no agent has a cost for each of its attempts' };
    const costOf = new Map(costs.map((row) => [row.solver, row]));
    const groups = await ratesBy(study, { by: ['agent', 'solver_series'] });
    const points = pointsOf(groups, ({ keys }) => costOf.get(keys[1] as string)?.mean).map(
      (point): PointWithIntervals => {
        const { deviation = null, problems = 1 } = costOf.get(point.series) ?? {};
        // The interval is taken on the logarithm, as the axis is, so it stays above 0.
        const factor =
          deviation === null ? 1 : Math.exp((t95(problems - 1) * deviation) / Math.sqrt(problems) / point.x);
        return { ...point, x_low: point.x / factor, x_high: point.x * factor };
      },
    );
    const guide = points
      .filter((point) => !points.some((other) => other.x <= point.x && other.rate > point.rate))
      .map(({ x, rate }) => ({ x, rate }));
    const { scale, ticks } = logAxis(
      points.flatMap(({ x_low, x_high }) => [x_low, x_high]),
      isNarrow(canvas.width) ? 5 : 7,
    );
    const unpriced = groups.map(({ keys }) => keys[1] as string).filter((solver) => !costOf.has(solver));
    return {
      spec: scatterChart(canvas, {
        points,
        x: (field) => numberChannel(field, scale, { title: 'Cost of an attempt (US dollars)', ...ticks }),
        y: study.rateName,
        guide,
        guideSteps: true,
        note: 'Bars: 95% intervals. Dashed: the best rate at each cost.',
      }),
      caption: `The mean cost of an attempt against its rate of success.${unpriced.length ? ` These agents are left out, because their cost is unknown or zero: ${someNames(unpriced.map(canvas.styles.agents.nameOf), 3)}.` : ''}`,
      nothingToShow:
        points.length === 1 ? 'only one agent has a cost' : allAtAnEnd(points.map(({ rate }) => rate)),
    };
  },
};
