// Each solver's slope against one metric, and the values of the metric at which it solves 50% and 80%.
import { someNames } from '../core/wording.js';
import { MIN_CLUSTERS } from '../stats/clustered-mean.js';
import { type Crossing, type Horizons, horizonsOf } from '../stats/horizon.js';
import { deviation } from '../stats/moments.js';
import { isReason } from '../stats/reason.js';
import type { CurveSamples, Sample } from './curves.js';
import { type Notice, noticesOf } from './notices.js';

export const LEVELS = [0.5, 0.8];

export interface HorizonRow extends Crossing, Pick<Horizons, 'method' | 'is_rising'> {
  solver: string;
  level: number;
  /** Where the horizon is if it has no value: outside the observed range, or between two observed values. */
  bound: 'above' | 'below' | 'between' | null;
  /** The range of the metric among the problems that this solver tried. */
  observed_min: number | null;
  observed_max: number | null;
  problems: number;
  clustered_by: Sample['clustered_by'];
  clusters: number;
}

export interface SlopeRow {
  solver: string;
  /** The step of the metric that the numbers are for, such as "per doubling of code_line_count". */
  unit: string;
  /** The change in the log odds of success for one step, with its 95% interval. */
  estimate: number | null;
  low: number | null;
  high: number | null;
  odds_ratio: number | null;
  p: number | null;
  reason: string | null;
}

export interface HorizonTable {
  slopes: SlopeRow[];
  horizons: HorizonRow[];
  notices: Notice[];
}

/** A step of 1 says little about a metric that runs from 0 to 0.1, so a linear step is a power of ten near its spread. */
function stepOf({ metric, scale, samples }: CurveSamples): { step: number; unit: string } {
  if (scale !== 'linear')
    return { step: Math.LN2, unit: `per doubling of ${scale === 'log' ? metric : `1 + ${metric}`}` };
  const spread = samples.reduce((most, { data }) => Math.max(most, deviation(data.x) || 0), 0) || 1;
  const step = Number(`1e${Math.floor(Math.log10(spread))}`);
  return { step, unit: `per increase of ${step} in ${metric}` };
}

function noticesOn(slopes: SlopeRow[], horizons: HorizonRow[], metric: string): Notice[] {
  const about = (rows: { solver: string }[], text: string): string | false =>
    rows.length > 0 && `For ${someNames([...new Set(rows.map(({ solver }) => solver))], 3)}, ${text}`;
  const isFlat = ({ low, high }: SlopeRow): boolean => low !== null && high !== null && low <= 0 && high >= 0;
  const byProblem = horizons.filter((row) => row.method === 'fieller' && row.clustered_by === 'problem');
  const bracketed = horizons.filter(({ method }) => method === 'bracket');
  const rising = horizons.filter(({ is_rising }) => is_rising);
  return noticesOf(
    ...[
      about(
        byProblem,
        `the intervals are clustered by problem, because there are fewer than ${MIN_CLUSTERS} repositories, or a problem has none. They say nothing about other repositories.`,
      ),
      about(
        slopes.filter(isFlat),
        `the rate does not clearly change with ${metric}, so the horizons are weak evidence.`,
      ),
      about(rising, `the rate rises with ${metric}, so it is higher above a horizon than below it.`),
      about(
        bracketed,
        `no curve can be fitted, because ${metric} separates the outcomes perfectly or they are all the same. The intervals come from the runs of solved and unsolved problems, and treat problems as independent.`,
      ),
    ].map((message): ['weak_evidence', string | false] => ['weak_evidence', message]),
  );
}

export function horizonTable(all: CurveSamples): HorizonTable {
  const { step, unit } = stepOf(all);
  const [slopes, horizons]: [SlopeRow[], HorizonRow[]] = [[], []];
  for (const { solver, data, values, problems, clustered_by, clusters } of all.samples) {
    const { slope, crossings, method, is_rising } = horizonsOf(data, LEVELS);
    // Look an observed value up, because exp(ln(40)) is not exactly 40.
    const inUnits = (x: number | null): number | null =>
      x === null ? null : (values[data.x.indexOf(x)] ?? all.fromScale(x));
    const sorted = values.toSorted();
    slopes.push({
      solver,
      unit,
      ...(isReason(slope)
        ? { estimate: null, low: null, high: null, odds_ratio: null, p: null, ...slope }
        : {
            estimate: step * slope.estimate,
            low: step * slope.low,
            high: step * slope.high,
            odds_ratio: Math.exp(step * slope.estimate),
            p: slope.p,
            reason: null,
          }),
    });
    for (const [at, { value, low, high, at_least, at_most, reason }] of crossings.entries()) {
      const ifAtLeast = at_most === null ? 'above' : 'between';
      horizons.push({
        solver,
        level: LEVELS[at] as number,
        value: inUnits(value),
        low: inUnits(low),
        high: inUnits(high),
        bound: at_least !== null ? ifAtLeast : at_most === null ? null : 'below',
        at_least: inUnits(at_least),
        at_most: inUnits(at_most),
        observed_min: sorted[0] ?? null,
        observed_max: sorted.at(-1) ?? null,
        method,
        is_rising,
        problems,
        ...(method === 'bracket'
          ? { clustered_by: 'problem', clusters: problems }
          : { clustered_by, clusters }),
        reason,
      });
    }
  }
  return { slopes, horizons, notices: noticesOn(slopes, horizons, all.metric) };
}
