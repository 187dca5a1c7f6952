import { counted } from '../../core/wording.js';
import { regress } from '../../study/regress.js';
import { dotChart } from '../charts/dots.js';
import { isNarrow, logAxis, numberChannel } from '../charts/frame.js';
import type { ResultsFigure } from '../figure.js';
import { INK } from '../theme.js';
import { titleOf } from '../wording.js';

export const coefficients: ResultsFigure = {
  name: 'coefficients',
  title: 'Regression coefficients',
  takes: ['metrics'],
  async draw(study, canvas, options) {
    const { width } = canvas;
    const { rows, fit, reason, notices } = await regress(study, { features: options.metrics }, '--metrics');
    if (!fit) return { reason: reason ?? 'there is no fit' };
    const terms = rows.filter(({ kind }) => kind !== 'agent');
    const dots = terms.map(({ term, odds_ratio, low, high }) => ({
      name: titleOf(term),
      colour: INK.text,
      value: odds_ratio,
      low,
      high,
      text: odds_ratio.toPrecision(2),
    }));
    const { scale, ticks } = logAxis(
      [1, ...dots.flatMap(({ value, low, high }) => [low ?? value, high ?? value])],
      isNarrow(width) ? 4 : 9,
    );
    const title = isNarrow(width) ? 'Odds ratio per SD' : 'Odds ratio of success, per standard deviation';
    const clusters = fit.clustered_by === 'problem' ? 'by problem' : `on ${fit.clusters} repositories`;
    return {
      spec: dotChart(canvas, {
        dots,
        x: (field) => numberChannel(field, scale, { title, ...ticks }),
        reference: 1,
        note: `n = ${counted(fit.attempts, 'attempt')} at ${counted(fit.problems, 'problem')}. Bars: 95% intervals, clustered ${clusters}.`,
      }),
      caption: [
        'One logistic regression on all of these features, with an effect for each agent. An odds ratio below 1 means that problems with a higher value of the feature are harder.',
        ...terms.flatMap(({ term, reason: why }) => (why ? [`No interval for ${term}: ${why}.`] : [])),
      ].join(' '),
      notices,
      nothingToShow: dots.every(({ low }) => low === null) ? 'no coefficient has an interval' : undefined,
    };
  },
};
