import { isReason } from '../../stats/reason.js';
import { onlyRate, ratesBy } from '../../study/rates.js';
import { byRate, dotChart, rateDot, rateDots } from '../charts/dots.js';
import type { ResultsFigure } from '../figure.js';
import { hardness } from '../hardness.js';

export const hardSetRates: ResultsFigure = {
  name: 'hard-set-rates',
  title: 'Solve rate on the hard set',
  async draw(study, { width, styles }) {
    const hard = await hardness(study);
    if (isReason(hard)) return hard;
    const groups = await ratesBy(study, {
      by: ['agent', 'solver_series', hard.sql],
      where: `${hard.sql} IS NOT NULL`,
    });
    const dots = groups.flatMap((group) => {
      const [agent, name, isHard] = group.keys as [string, string, boolean];
      return rateDot(onlyRate(group)).map((dot) => ({
        ...dot,
        name,
        colour: styles.colourOf(agent),
        group: isHard ? 'Hard set' : 'Other problems',
      }));
    });
    if (!dots.some(({ group }) => group === 'Hard set')) return { reason: 'no problem is in the hard set' };
    return { spec: dotChart(rateDots(byRate(dots), study.rateName, width), width), caption: hard.definition };
  },
};
