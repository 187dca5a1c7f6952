import { rowsOf } from '../../db/read.js';
import { ratesBy } from '../../study/rates.js';
import { lineChart, pointsOf, withSeveral } from '../charts/lines.js';
import type { ResultsFigure } from '../figure.js';
import { leftOutAgents } from '../left-out.js';
import { linesAtTheEnds } from '../nothing-to-show.js';

const BUDGETS = { test_budget: 'Budget of test runs', max_iterations: 'Budget of tool calls' };

export const budget: ResultsFigure = {
  name: 'budget',
  title: 'Solve rate against budget',
  showsAgents: true,
  async draw(study, canvas) {
    const whole = study.solvers.sql(Object.keys(BUDGETS));
    for (const [column, title] of Object.entries(BUDGETS)) {
      // If both budgets rise together, they form one series. If they vary independently, the other budget splits it.
      const [{ crossed = false } = {}] = await rowsOf<{ crossed?: boolean }>(
        study.index,
        `SELECT max(n) > 1 AS crossed FROM (SELECT count(DISTINCT solver) AS n FROM study GROUP BY ${whole}, ${column})`,
      );
      const series = crossed ? study.solvers.sql([column]) : whole;
      // Use the same problems at every budget. Otherwise the curve would mix the effects of problems and budgets.
      await study.index.run(`CREATE OR REPLACE TEMP TABLE at_every_budget AS
        WITH tried AS (SELECT DISTINCT ${series} AS series, problem_id, ${column} AS budget FROM study WHERE y IS NOT NULL AND ${column} > 0)
        SELECT series, problem_id FROM tried JOIN (SELECT series, count(DISTINCT budget) AS budgets FROM tried GROUP BY 1) USING (series)
        WHERE budgets > 1 GROUP BY series, problem_id, budgets HAVING count(*) = budgets`);
      const where = `${column} > 0 AND (${series}, problem_id) IN (FROM at_every_budget)`;
      const groups = await ratesBy(study, { by: ['agent', series, column], where });
      const points = withSeveral(pointsOf(groups, ({ keys }) => keys[2] as number));
      if (points.length === 0) continue;
      return {
        spec: lineChart(canvas, { points, x: { title, log: true, steps: true }, y: study.rateName }),
        caption: `Each agent's rate, using only the problems that it tried at every one of its budgets.${await leftOutAgents(study, canvas, points, 'for lack of problems that were tried at two budgets', series)}`,
        nothingToShow: linesAtTheEnds(points),
      };
    }
    return { reason: 'no agent tried the same problems at two budgets' };
  },
};
