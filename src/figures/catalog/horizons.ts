import { groupBy } from '../../core/collections.js';
import { someNames } from '../../core/wording.js';
import { rowsOf } from '../../db/read.js';
import { type CurveSamples, samplesAgainst } from '../../study/curves.js';
import { expressionIn } from '../../study/expressions.js';
import { type HorizonRow, horizonTable, LEVELS } from '../../study/horizons.js';
import { metricsToShow, NO_METRICS } from '../../study/metrics.js';
import type { Study } from '../../study/study.js';
import { boundsByDate, boundsInRows, type Estimate } from '../charts/bounds.js';
import { isNarrow, numberChannel, sizeNote, valueAxis } from '../charts/frame.js';
import type { ResultsFigure } from '../figure.js';
import { tooFewOutcomes } from '../nothing-to-show.js';
import { clusteringOf, horizonText } from '../tables/curves.js';
import { inSentence, titleOf } from '../wording.js';

const groupOf = (level: number): string => `${100 * level}% horizon`;

async function agentsOf(
  study: Study,
  { series }: CurveSamples,
): Promise<Map<string, { agent: string; date: string | null }>> {
  const date = study.columns.has('released_on') ? 'try_cast(released_on::VARCHAR AS DATE)' : 'NULL::DATE';
  const rows = await rowsOf<{ name: string; agent: string; date: string | null }>(
    study.index,
    `SELECT ${series} AS name, min(agent) AS agent, strftime(min(${date}), '%Y-%m-%d') AS date FROM study GROUP BY 1`,
  );
  return new Map(rows.map(({ name, ...about }) => [name, about]));
}

function placeOf(row: HorizonRow): Pick<Estimate, 'value' | 'bound' | 'low' | 'high' | 'is_open'> {
  const { at_least, at_most, low, high, bound, reason } = row;
  // A horizon between two neighbouring values is drawn in the middle. Its interval covers both.
  const value = row.value ?? ((at_least ?? at_most ?? 0) + (at_most ?? at_least ?? 0)) / 2;
  return {
    value,
    bound: bound === 'between' ? null : bound,
    low: reason ? value : (low ?? row.observed_min ?? value),
    high: reason ? value : (high ?? row.observed_max ?? value),
    is_open: low === null || high === null,
  };
}

export const horizons: ResultsFigure = {
  name: 'horizons',
  title: 'Horizons',
  showsAgents: true,
  takes: ['metric'],
  async draw(study, canvas, options) {
    const { width, styles } = canvas;
    const { nameOf } = styles.agents;
    const name = options.metric ?? (await metricsToShow(study, ['code_line_count'], 1))[0];
    if (name === undefined) return { reason: NO_METRICS };
    const samples = await samplesAgainst(study, await expressionIn(study, name, '--metric'));
    const { horizons: all, notices } = horizonTable(samples);
    const found = all.filter(({ value, bound }) => value !== null || bound !== null);
    if (found.length === 0) return { reason: all[0]?.reason ?? `${name} is NULL for every attempt` };
    const agents = await agentsOf(study, samples);
    const dated = found.filter(({ solver }) => agents.get(solver)?.date);
    const isDated = new Set(dated.map(({ solver }) => agents.get(solver)?.date)).size > 1;
    const shown = isDated ? dated : found;
    const estimates = shown.map((row): Estimate & { series: string } => {
      const { agent = row.solver, date = null } = agents.get(row.solver) ?? {};
      const [group, colour] = [groupOf(row.level), styles.colourOf(agent)];
      return {
        series: row.solver,
        name: nameOf(row.solver),
        group,
        colour,
        ...placeOf(row),
        text: horizonText(row),
        date,
      };
    });
    const ranked = [...groupBy(estimates, (one) => one.name).values()]
      .sort(([a], [b]) => (b?.value ?? 0) - (a?.value ?? 0) || (b?.high ?? 0) - (a?.high ?? 0))
      .flat();
    const ends = estimates.flatMap(({ low, high }) => [low, high]);
    const { scale, ticks } = valueAxis(ends, samples.scale, isNarrow(width) ? 4 : 7);
    const note = [
      sizeNote(shown, 'for each agent'),
      `Lines: 95% intervals${clusteringOf(shown)}.`,
      estimates.some(({ is_open }) => is_open) && 'Dashed: the interval leaves the observed range.',
      estimates.some(({ bound }) => bound) && 'Triangles: the horizon lies beyond the observed range.',
    ];
    const leftOut = (rows: HorizonRow[], why: string): string =>
      rows.length
        ? ` Not shown for ${someNames([...new Set(rows.map(({ solver }) => nameOf(solver)))], 3)}: ${why}.`
        : '';
    const missing = [
      ...groupBy(
        all.filter((row) => !shown.includes(row)),
        (row) => (found.includes(row) ? 'released_on is unknown' : (row.reason ?? '')),
      ),
    ].map(([why, rows]) => leftOut(rows, why));
    return {
      spec: (isDated ? boundsByDate : boundsInRows)(canvas, {
        estimates: styles.agents.inOrder(ranked, ({ series }) => series),
        groups: LEVELS.map(groupOf),
        along: (field) => numberChannel(field, scale, { title: titleOf(name), ...ticks }),
        note: note.filter(Boolean).join(' '),
      }),
      caption: `The value of ${inSentence(name)} at which each agent's fitted ${study.rateName.toLowerCase()} is 50% and 80%.${missing.join('')}`,
      notices,
      nothingToShow: estimates.every(({ bound }) => bound)
        ? 'every horizon lies beyond the observed range'
        : await tooFewOutcomes(study),
    };
  },
};
