import { groupBy } from '../../core/collections.js';
import { InputError } from '../../core/errors.js';
import { rowsOf } from '../../db/read.js';
import { mean } from '../../stats/moments.js';
import { differenceInterval, MIN_PAIRS } from '../../stats/paired.js';
import { quantileBins } from '../../study/bins.js';
import { asNumber, expressionsIn } from '../../study/expressions.js';
import { metricsToShow } from '../../study/metrics.js';
import { differenceOn, type Pair, pairUp } from '../../study/pairs.js';
import { differencesOf, settingsNotices } from '../../study/settings.js';
import { resolveName } from '../../study/solvers.js';
import type { Study } from '../../study/study.js';
import { type Dot, dotChart } from '../charts/dots.js';
import { isNarrow, numberChannel } from '../charts/frame.js';
import type { ResultsFigure } from '../figure.js';
import { INK } from '../theme.js';
import { signed, titleOf } from '../wording.js';

/**
 * Returns the next best run and then the best run. The next best run must use another solver and share a problem with
 * the best run.
 */
async function bestTwo(study: Study): Promise<string[]> {
  const rows = await rowsOf<{ run: string }>(
    study.index,
    `WITH tried AS (FROM ${study.attempts({ per: ['run'] })} WHERE y IS NOT NULL),
       ranked AS (SELECT run, min(solver) AS solver, avg(y) AS rate FROM tried GROUP BY run),
       best AS (FROM ranked ORDER BY rate DESC, run LIMIT 1)
     (FROM ranked WHERE solver <> (SELECT solver FROM best)
        AND run IN (SELECT run FROM tried WHERE problem_id IN (SELECT problem_id FROM tried JOIN best USING (run)))
      ORDER BY rate DESC, run LIMIT 1) UNION ALL FROM best`,
  );
  return rows.map(({ run }) => run);
}

export const contrast: ResultsFigure = {
  name: 'contrast',
  title: 'Two runs contrasted',
  takes: ['runs', 'metrics', 'bins'],
  async draw(study, canvas, options) {
    const { width, styles } = canvas;
    if (options.runs && styles.agents.chosen.length > 0)
      throw new InputError('contrast shows the two runs that you name, so it then takes no --agents.');
    if (options.runs && options.runs.length !== 2)
      throw new InputError('contrast takes two runs or agents, as in: plot contrast A B');
    const [a, b] = options.runs ?? (await bestTwo(study));
    if (a === undefined || b === undefined) return { reason: 'no two runs share a problem' };
    const names = options.metrics ?? (await metricsToShow(study, ['code_line_count', 'harmonic'], 2));
    const metrics = await expressionsIn(study, names, '--metrics');
    const { pairs } = await pairUp(study, [a, b], metrics);
    const notices = settingsNotices(await differencesOf(study));
    if (pairs.length < MIN_PAIRS) return { reason: `the two runs share fewer than ${MIN_PAIRS} problems` };

    const slices: [string, Pair[]][] = [];
    for (const [at, metric] of metrics.entries()) {
      for (const { label, from, to } of (await quantileBins(study, asNumber(metric), options.bins ?? 3))
        .bins) {
        const within = pairs.filter(
          ({ metrics: { [at]: value = null } }) => value !== null && value >= from && value <= to,
        );
        slices.push([`${titleOf(metric.name)}: ${label}`, within]);
      }
    }
    const repos = [...groupBy(pairs, ({ repo }) => repo)].filter(
      (entry): entry is [string, Pair[]] => entry[0] !== null,
    );
    if (metrics.length === 0 && repos.length > 1)
      slices.push(...repos.sort(([, x], [, y]) => y.length - x.length).slice(0, 12));

    const colourOf = (name: string): string =>
      styles.colourOf(resolveName(study.solvers.all, name).found[0]?.agent ?? name);
    const dots = [['All problems', pairs] as const, ...slices].flatMap(([name, own]): Dot[] => {
      if (own.length === 0) return [];
      const differences = own.map(differenceOn);
      const [value, { low, high }] = [mean(differences), differenceInterval(differences)];
      const text = `${value > 0 ? '+' : ''}${signed(100 * value, 1)}, n = ${own.length.toLocaleString('en-US')}`;
      return [
        { name, colour: low > 0 ? colourOf(b) : high < 0 ? colourOf(a) : INK.line, value, low, high, text },
      ];
    });
    const nameOf = (name: string): string => {
      const { column, found } = resolveName(study.solvers.all, name);
      const own = (column === 'agent' ? found[0]?.agent : found[0]?.solver) ?? name;
      const label = styles.agents.nameOf(own);
      if (label === own) return name;
      return column === 'run' && found[0]?.runs.length !== 1 ? `${label}, in the run ${name}` : label;
    };
    const axis = {
      title: 'B − A, in points',
      labelExpr: "format(100 * datum.value, '~g')",
      tickCount: isNarrow(width) ? 3 : 7,
    };
    return {
      spec: dotChart(canvas, {
        dots,
        x: (field) => numberChannel(field, { zero: true, padding: 4 }, axis),
        reference: 0,
        note: `A: ${nameOf(a)}. B: ${nameOf(b)}. Bars: 95% intervals on the paired difference, grey where they include 0. n counts problems.`,
      }),
      caption: `The difference in rate on shared problems, overall and in subgroups. The intervals are not adjusted for multiple comparisons.${options.runs ? '' : ' These are the two best runs.'}`,
      notices,
      nothingToShow: pairs.every((pair) => differenceOn(pair) === 0)
        ? 'the two runs have the same result on every problem'
        : undefined,
    };
  },
};
