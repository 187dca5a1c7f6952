import { seriesFor } from '../../study/coverage.js';
import { ratesBy } from '../../study/rates.js';
import { lineChart, pointsOf } from '../charts/lines.js';
import type { ResultsFigure } from '../figure.js';
import { leftOutAgents } from '../left-out.js';
import { linesAtTheEnds, tooFewOutcomes } from '../nothing-to-show.js';

export const corruptions: ResultsFigure = {
  name: 'corruptions',
  title: 'Solve rate against the number of corruptions',
  showsAgents: true,
  async draw(study, canvas) {
    const own = await seriesFor(study, [{ sql: 'n_corruptions' }]);
    const series = `${own} || CASE WHEN relation = 'unrelated' THEN ', unrelated functions' ELSE '' END`;
    const groups = await ratesBy(study, {
      by: ['agent', series, 'n_corruptions'],
      where: 'n_corruptions IS NOT NULL',
    });
    const points = pointsOf(groups, ({ keys }) => keys[2] as number);
    if (new Set(points.map(({ x }) => x)).size < 2)
      return { reason: 'the number of corruptions does not vary' };
    return {
      spec: lineChart(canvas, { points, x: { title: 'Corruptions', steps: true }, y: study.rateName }),
      caption: `${study.rateName} by the number of functions that are broken at once.${await leftOutAgents(study, canvas, points, 'for lack of attempts with a known number of corruptions', series)}`,
      nothingToShow: linesAtTheEnds(points) ?? (await tooFewOutcomes(study, 'n_corruptions IS NOT NULL')),
    };
  },
};
