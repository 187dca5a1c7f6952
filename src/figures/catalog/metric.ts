import { groupBy } from '../../core/collections.js';
import { InputError } from '../../core/errors.js';
import { someNames } from '../../core/wording.js';
import { rowsOf } from '../../db/read.js';
import { isReason } from '../../stats/reason.js';
import { binsAtEdges, quantileBins } from '../../study/bins.js';
import { seriesFor } from '../../study/coverage.js';
import { type CurveSamples, curvesOf, samplesAgainst } from '../../study/curves.js';
import { asNumber, expressionIn } from '../../study/expressions.js';
import { metricsToShow, NO_METRICS } from '../../study/metrics.js';
import { ratesBy } from '../../study/rates.js';
import type { Study } from '../../study/study.js';
import { type Lines, lineChart, pointsOf } from '../charts/lines.js';
import type { FigureOptions, ResultsFigure } from '../figure.js';
import { leftOutAgents } from '../left-out.js';
import { linesAtTheEnds, tooFewOutcomes } from '../nothing-to-show.js';
import { pooledSamples } from '../pooled-curve.js';
import { inSentence, titleOf } from '../wording.js';
import { distributions } from './distributions.js';

/**
 * Prefers difficulty, its two components (size and centrality), and the Ochiai rank. If none varies, uses other
 * metrics.
 */
const defaultMetrics = (study: Study): Promise<string[]> =>
  metricsToShow(study, ['difficulty', 'code_line_count', 'harmonic', 'ochiai_rank'], 3);

interface Bins {
  sql: string;
  /** The median of each bin's problems. */
  middles: (number | undefined)[];
  distinct: number;
}

async function binsOf(study: Study, value: string, { bins: count, edges }: FigureOptions): Promise<Bins> {
  const { sql, bins, distinct } = await quantileBins(study, value, count ?? 5);
  if (!edges) return { sql, middles: bins.map(({ middle }) => middle), distinct };
  if (count !== undefined) throw new InputError('--bins and --edges both set the bins. Give only one.');
  if (
    edges.length === 0 ||
    !edges.every((edge, at) => Number.isFinite(edge) && edge > (edges[at - 1] ?? -Infinity))
  )
    throw new InputError('--edges needs numbers in increasing order, such as --edges 5,20.');
  const cut = binsAtEdges(value, edges);
  const found = await rowsOf<{ bin: number; middle: number }>(
    study.index,
    `SELECT bin, quantile_disc(v, 0.5) AS middle FROM (SELECT DISTINCT problem_id, ${value} AS v, ${cut.sql} AS bin FROM study) GROUP BY 1`,
  );
  return {
    sql: cut.sql,
    middles: cut.bins.map((_, at) => found.find(({ bin }) => bin === at)?.middle),
    distinct,
  };
}

async function pooledCurveOf(
  study: Study,
  samples: CurveSamples,
  { sql, middles }: Bins,
  seed: number,
): Promise<Pick<Lines, 'pooled'> & { note: string }> {
  const pooled = await pooledSamples(study, samples);
  if (isReason(pooled)) return { note: ` There is no pooled curve, because ${pooled.reason}.` };
  const groups = await ratesBy(study, { by: ["''", "''", sql], where: 'NOT is_check' });
  const points = pointsOf(groups, ({ keys }) => middles[keys[2] as number]);
  const [{ points: curve = [], reason = null } = {}] = curvesOf(pooled, seed);
  return {
    pooled: { name: 'All agents together', points, curve },
    note: ` Black: all agents together, each with the same weight on each problem${reason ? `, without a curve, because ${reason}` : ''}.`,
  };
}

export const metric: ResultsFigure = {
  name: 'metric',
  title: 'Solve rate against a metric',
  showsAgents: true,
  takes: ['metric', 'seed', 'bins', 'edges', 'pooledCurve'],
  withoutAttempts: distributions,
  variants: async (study) => (await defaultMetrics(study)).map((name) => ({ metric: name })),
  async draw(study, canvas, options) {
    const name = options.metric ?? (await defaultMetrics(study))[0];
    if (name === undefined) return { reason: NO_METRICS };
    const expression = await expressionIn(study, name, '--metric');
    const value = asNumber(expression);
    const bins = await binsOf(study, value, options);
    const { sql, middles, distinct } = bins;
    if (distinct < 2) return { reason: `${name} is ${distinct ? 'constant' : 'NULL for every attempt'}` };
    const points = pointsOf(
      await ratesBy(study, { by: ['agent', await seriesFor(study, [expression]), sql] }),
      ({ keys }) => middles[keys[2] as number],
    );
    if (points.length === 0) return { reason: `${name} is NULL for every attempt that counts` };
    const samples = await samplesAgainst(study, expression);
    const [{ scale }, curves] = [samples, curvesOf(samples, options.seed ?? 0)];
    const agentOf = new Map(points.map(({ series, agent }) => [series, agent]));
    const placed = curves.flatMap(({ solver, points: own }) =>
      own.map((point) => ({ ...point, series: solver, agent: agentOf.get(solver) ?? solver })),
    );
    const fitted = curves.filter(({ reason }) => !reason);
    const units = [
      ...new Set(
        fitted.map(({ clustered_by }) => (clustered_by === 'problem' ? 'problems' : 'repositories')),
      ),
    ];
    const without = [...groupBy(curves, ({ reason }) => reason)].flatMap(([why, own]) => {
      const names = own.map(({ solver }) => canvas.styles.agents.nameOf(solver));
      return why === null ? [] : ` No curve for ${someNames(names, 3)}: ${why}.`;
    });
    const bands = units.length
      ? ` Curves: logistic fits, with 95% bands from a bootstrap over ${units.join(' or ')}.`
      : '';
    const { note = '', ...pooled } = options.pooledCurve
      ? await pooledCurveOf(study, samples, bins, options.seed ?? 0)
      : {};
    const cuts = options.edges ? `bins that are cut at ${options.edges.join(', ')}` : 'quantile bins';
    return {
      spec: lineChart(canvas, {
        points,
        ...pooled,
        ...(placed.length ? { curves: placed } : {}),
        x: { title: titleOf(name), log: scale !== 'linear', fromZero: scale === 'log1p' },
        y: study.rateName,
        note: `Points: ${cuts}, with 95% Wilson intervals.${bands}${note}`,
      }),
      caption: `${study.rateName} against ${inSentence(name)}. Each point is placed at the median of its bin.${without.join('')}${await leftOutAgents(study, canvas, points, 'for lack of attempts with this metric', samples.series)}`,
      nothingToShow: linesAtTheEnds(points) ?? (await tooFewOutcomes(study, `${value} IS NOT NULL`)),
    };
  },
};
