import { rowsOf } from '../../db/read.js';
import { ratesBy } from '../../study/rates.js';
import { solvedBy, stepsUpTo } from '../../study/repeated.js';
import { lineChart, pointsOf } from '../charts/lines.js';
import type { ResultsFigure } from '../figure.js';
import { leftOutAgents } from '../left-out.js';
import { areLevel } from '../nothing-to-show.js';

export const submissions: ResultsFigure = {
  name: 'submissions',
  title: 'Solved by submission',
  showsAgents: true,
  async draw(study, canvas) {
    const reaches = await rowsOf<{ solver: string; reach: number }>(
      study.index,
      `SELECT solver_series AS solver, max(greatest(solved_at_submission, submissions)) AS reach FROM ${study.attempts({ per: ['solver_series'] })} GROUP BY 1 HAVING count(solved_at_submission) > 0`,
    );
    const reachOf = new Map(reaches.map(({ solver, reach }) => [solver, reach]));
    const most = Math.max(0, ...reachOf.values());
    if (most < 2) return { reason: 'no attempt records a second submission' };
    const steps = stepsUpTo(most);
    // A curve ends at the first step that includes all submissions of its solver.
    const points = pointsOf(
      await ratesBy(study, { by: ['agent', 'solver_series'], measures: await solvedBy(study, steps) }),
      ({ keys }, at) =>
        (steps[at - 1] ?? 0) < (reachOf.get(keys[1] as string) ?? 0) ? steps[at] : undefined,
    );
    if (points.length === 0)
      return { reason: 'the solved attempts do not record which submission succeeded' };
    return {
      spec: lineChart(canvas, {
        points,
        x: { title: 'Submission', log: most > 8, steps: true },
        y: 'Solved so far',
      }),
      caption: `The share of attempts that had succeeded by each submission. This is not pass@k, because the submissions belong to one attempt and the agent gets feedback between them.${await leftOutAgents(study, canvas, points, 'for lack of a solved attempt that records its submission')}`,
      nothingToShow: areLevel(points) ? 'no attempt succeeded after its first submission' : undefined,
    };
  },
};
