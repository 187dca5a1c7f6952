import { ratesBy } from '../../study/rates.js';
import { rateAxis, WILSON } from '../charts/frame.js';
import { type PointWithIntervals, scatterChart } from '../charts/scatter.js';
import type { ResultsFigure } from '../figure.js';
import { leftOutAgents } from '../left-out.js';
import { allAtAnEnd } from '../nothing-to-show.js';

export const localization: ResultsFigure = {
  name: 'localization',
  title: 'Finding the right function against solving',
  showsAgents: true,
  async draw(study, canvas) {
    // In the other modes the agent is told the function.
    const where =
      "coalesce(mode, 'discovery') NOT IN ('remove', 'targeted') AND right_function IS NOT NULL AND y IS NOT NULL";
    const groups = await ratesBy(study, {
      by: ['agent', 'solver_series'],
      measures: ['avg(y)', 'avg(right_function::INT)'],
      where,
    });
    if (groups.length === 0)
      return { reason: 'no attempt in discovery mode records the function that it edited' };
    const points = groups.map(({ keys: [agent, series], rates: [solved, found] }) => {
      const { rate, low, high, problems } = solved;
      const { rate: x, low: x_low, high: x_high } = found ?? {};
      return { agent, series, rate, low, high, problems, x, x_low, x_high } as PointWithIntervals;
    });
    const guide = [0, 1].map((share) => ({ x: share, rate: share }));
    return {
      spec: scatterChart(canvas, {
        points,
        x: (field) => rateAxis(field, 'Edited every corrupted function'),
        y: study.rateName,
        guide,
        note: WILSON,
      }),
      caption: `Attempts in discovery mode. The further a point is below the dashed line, the more often that agent edited the right functions but did not repair them.${await leftOutAgents(study, canvas, points, 'for lack of attempts in discovery mode that record the edited function')}`,
      nothingToShow:
        points.length === 1
          ? 'only one agent has attempts in discovery mode'
          : allAtAnEnd(points.flatMap(({ x, rate }) => [x, rate])),
    };
  },
};
