import { onlyRate, ratesBy } from '../../pipeline/study/rates.js';
import { byRate, dotChart, rateDot, rateDots } from '../charts/dots.js';
import type { ResultsFigure } from '../figure.js';

export const agents: ResultsFigure = {
  name: 'agents',
  title: 'Solve rate by agent and mode',
  async draw(study, { width, styles }) {
    const groups = await ratesBy(study, { by: ['agent', study.solvers.sql(['mode']), 'mode'], checks: true });
    const hasModes = groups.some(({ keys }) => keys[2] !== null);
    const dots = groups.flatMap((group) => {
      const [agent, name, mode] = group.keys as [string, string, string | null];
      return rateDot(onlyRate(group)).map((dot) => ({
        ...dot,
        name,
        colour: styles.colourOf(agent),
        ...(hasModes ? { group: mode ?? 'no mode' } : {}),
      }));
    });
    return {
      spec: dotChart(rateDots(byRate(dots), study.rateName, width), width),
      caption: "Each agent's rate, on the problems that it tried.",
    };
  },
};
