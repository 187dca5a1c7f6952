import { boundsOf, ratesBy, withBounds } from '../../study/rates.js';
import { rateChart, rateDot } from '../charts/dots.js';
import type { ResultsFigure } from '../figure.js';
import { leftOutAgents } from '../left-out.js';
import { allAtAnEnd } from '../nothing-to-show.js';

export const agents: ResultsFigure = {
  name: 'agents',
  title: 'Solve rate by agent and mode',
  showsAgents: true,
  async draw(study, canvas) {
    const { styles } = canvas;
    // The name of a series is the solver's name, sometimes followed by the set's name.
    const withoutMode = `${study.solvers.sql(['mode'])} || substr(solver_series, length(solver) + 1)`;
    const by = ['agent', withoutMode, 'mode', 'solver', 'solver_series'];
    const groups = await ratesBy(study, { by, measures: withBounds(study) });
    const modes = [...new Set(groups.map(({ keys }) => keys[2]))];
    const hasModes = modes.length > 1;
    const dots = groups.flatMap((group) => {
      const [agent, row, mode, solver, series] = group.keys as [
        string,
        string,
        string | null,
        string,
        string,
      ];
      const { lowest, highest } = boundsOf(group);
      return rateDot(group.rates[0]).map((dot) => ({
        ...dot,
        ...(lowest !== null &&
          highest !== null && { bounds: `${(100 * lowest).toFixed(0)}–${(100 * highest).toFixed(0)}%` }),
        series,
        // The modes of an agent share a row, unless the user gave one of them its own name.
        name: styles.agents.nameOf(styles.agents.labels.has(solver) ? series : row),
        colour: styles.colourOf(agent),
        ...(hasModes ? { group: mode ?? 'no mode' } : {}),
      }));
    });
    if (dots.length === 0) return { reason: 'only the checks oracle and noop have attempts that count' };
    return {
      spec: rateChart(canvas, dots, study.rateName),
      caption: `Each agent's rate, on the problems that it tried${!hasModes && modes[0] ? `, in the mode ${modes[0]}` : ''}.${await leftOutAgents(study, canvas, dots, 'for lack of attempts that count')}`,
      nothingToShow:
        dots.length === 1 ? 'there is only one rate' : allAtAnEnd(dots.map(({ value }) => value)),
    };
  },
};
