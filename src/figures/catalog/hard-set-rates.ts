import { isReason } from '../../stats/reason.js';
import { ratesBy } from '../../study/rates.js';
import { rateChart, rateDot } from '../charts/dots.js';
import type { ResultsFigure } from '../figure.js';
import { hardSetRule } from '../hard-set-rule.js';

export const hardSetRates: ResultsFigure = {
  name: 'hard-set-rates',
  title: 'Solve rate on the hard set',
  async draw(study, { width, styles }) {
    const hard = await hardSetRule(study);
    if (isReason(hard)) return hard;
    const groups = await ratesBy(study, {
      by: ['agent', 'solver_series', hard.sql],
      where: `${hard.sql} IS NOT NULL`,
    });
    const dots = groups.flatMap((group) => {
      const [agent, name, isHard] = group.keys as [string, string, boolean];
      return rateDot(group.rates[0]).map((dot) => ({
        ...dot,
        name,
        colour: styles.colourOf(agent),
        group: isHard ? 'Hard set' : 'Other problems',
      }));
    });
    if (!dots.some(({ group }) => group === 'Hard set')) return { reason: 'no problem is in the hard set' };
    return { spec: rateChart(width, dots, study.rateName), caption: hard.definition };
  },
};
