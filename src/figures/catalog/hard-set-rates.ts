import { counted } from '../../core/wording.js';
import { isReason } from '../../stats/reason.js';
import { ratesBy } from '../../study/rates.js';
import { rateChart, rateDot } from '../charts/dots.js';
import type { ResultsFigure } from '../figure.js';
import { hardSetRule } from '../hard-set-rule.js';
import { leftOutAgents } from '../left-out.js';
import { allAtAnEnd, tooFewOutcomes } from '../nothing-to-show.js';

const LEAST_HARD_PROBLEMS = 3;

export const hardSetRates: ResultsFigure = {
  name: 'hard-set-rates',
  title: 'Solve rate on the hard set',
  showsAgents: true,
  async draw(study, canvas) {
    const { styles } = canvas;
    const hard = await hardSetRule(study);
    if (isReason(hard)) return hard;
    const groups = await ratesBy(study, {
      by: ['agent', 'solver_series', hard.sql],
      where: `${hard.sql} IS NOT NULL`,
    });
    const dots = groups.flatMap((group) => {
      const [agent, series, isHard] = group.keys as [string, string, boolean];
      return rateDot(group.rates[0]).map((dot) => ({
        ...dot,
        series,
        name: styles.agents.nameOf(series),
        colour: styles.colourOf(agent),
        group: isHard ? 'Hard set' : 'Other problems',
      }));
    });
    const size = Math.max(0, ...dots.map(({ group, problems }) => (group === 'Hard set' ? problems : 0)));
    if (size === 0) return { reason: 'no problem is in the hard set' };
    return {
      spec: rateChart(canvas, dots, study.rateName),
      caption: `Each agent's rate on the hard set and on the other problems. ${hard.definition}${await leftOutAgents(study, canvas, dots, 'for lack of attempts at problems with both metrics')}`,
      nothingToShow:
        size < LEAST_HARD_PROBLEMS
          ? `the hard set has only ${counted(size, 'problem')}`
          : (allAtAnEnd(dots.map(({ value }) => value)) ?? (await tooFewOutcomes(study))),
    };
  },
};
