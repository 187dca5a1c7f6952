import { boundsOf, onlyRate, ratesBy, withBounds } from '../../study/rates.js';
import { byRate, dotChart, rateDot, rateDots } from '../charts/dots.js';
import type { ResultsFigure } from '../figure.js';

export const agents: ResultsFigure = {
  name: 'agents',
  title: 'Solve rate by agent and mode',
  async draw(study, { width, styles }) {
    // A series' name is its solver's, and then perhaps its set's.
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
      return rateDot(onlyRate(group)).map((dot) => ({
        ...dot,
        text: dot.text + bounds,
        name,
        colour: styles.colourOf(agent),
        ...(hasModes ? { group: mode ?? 'no mode' } : {}),
      }));
    });
    const chart = rateDots(byRate(dots), study.rateName, width);
    const errors = groups.some((group) => boundsOf(group).lowest !== null)
      ? ' In brackets: the rate if errors count as unsolved or as solved.'
      : '';
    return {
      spec: dotChart({ ...chart, note: chart.note + errors }, width),
      caption: "Each agent's rate, on the problems that it tried.",
    };
  },
};
