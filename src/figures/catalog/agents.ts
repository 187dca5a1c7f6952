import { boundsOf, ratesBy, withBounds } from '../../study/rates.js';
import { rateChart, rateDot } from '../charts/dots.js';
import type { ResultsFigure } from '../figure.js';

export const agents: ResultsFigure = {
  name: 'agents',
  title: 'Solve rate by agent and mode',
  async draw(study, { width, styles }) {
    // The name of a series is the solver's name, sometimes followed by the set's name.
    const name = `${study.solvers.sql(['mode'])} || substr(solver_series, length(solver) + 1)`;
    const groups = await ratesBy(study, {
      by: ['agent', name, 'mode'],
      measures: withBounds(study),
      checks: true,
    });
    const hasModes = groups.some(({ keys }) => keys[2] !== null);
    const dots = groups.flatMap((group) => {
      const [agent, name, mode] = group.keys as [string, string, string | null];
      const { lowest, highest } = boundsOf(group);
      const bounds =
        lowest === null || highest === null
          ? ''
          : ` (${(100 * lowest).toFixed(0)}–${(100 * highest).toFixed(0)}%)`;
      return rateDot(group.rates[0]).map((dot) => ({
        ...dot,
        text: dot.text + bounds,
        name,
        colour: styles.colourOf(agent),
        ...(hasModes ? { group: mode ?? 'no mode' } : {}),
      }));
    });
    const errors = groups.some(
      (group) => rateDot(group.rates[0]).length > 0 && boundsOf(group).lowest !== null,
    )
      ? ' In brackets: the rate if errors count as unsolved or as solved.'
      : '';
    return {
      spec: rateChart(width, dots, study.rateName, errors),
      caption: "Each agent's rate, on the problems that it tried.",
    };
  },
};
