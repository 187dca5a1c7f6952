// The tables of `stats --curve`.
import { groupBy } from '../../core/collections.js';
import type { Sheet } from '../../core/table.js';
import type { StatsResult } from '../../pipeline/stats/stats.js';
import { type HorizonRow, LEVELS, type SlopeRow } from '../../study/horizons.js';
import { messagesOf } from '../../study/notices.js';
import {
  NONE,
  percent,
  pValue,
  reasonsIn,
  type SheetColumn,
  sheetOf,
  shortNumber,
  significant,
  span,
  whole,
} from './sheet.js';

type Curves = Extract<StatsResult, { kind: 'curves' }>;

/** "12.3", "> 80", "< 2", or "20 to 25". */
export function horizonText({ value, at_least, at_most }: HorizonRow): string {
  if (value !== null) return shortNumber(value);
  if (at_least === null) return at_most === null ? NONE : `< ${shortNumber(at_most)}`;
  return at_most === null ? `> ${shortNumber(at_least)}` : span(at_least, at_most, shortNumber);
}

function intervalText({ low, high, reason }: HorizonRow): string {
  if (reason !== null) return NONE;
  if (low === null) return high === null ? 'unbounded' : `at most ${shortNumber(high)}`;
  return high === null ? `at least ${shortNumber(low)}` : span(low, high, shortNumber);
}

export function clusteringOf(horizons: readonly HorizonRow[]): string {
  const units = new Set(horizons.flatMap(({ method, clustered_by }) => (method ? clustered_by : [])));
  return units.size ? `, clustered by ${[...units].sort().reverse().join(' or ')}` : '';
}

function horizonSheet({ metric, horizons, notices }: Curves): Sheet {
  const isBounded = horizons.some(
    (row) => row.method && (row.bound || row.low === null || row.high === null),
  );
  return sheetOf(
    `Horizons: the value of ${metric} at which each agent solves 50% and 80% of problems`,
    [...groupBy(horizons, ({ solver }) => solver).values()] as [HorizonRow, ...HorizonRow[]][],
    [
      ['Agent', ([row]) => row.solver],
      ['>Problems', ([row]) => whole(row.problems)],
      ['>Observed', ([row]) => span(row.observed_min, row.observed_max, shortNumber)],
      ...LEVELS.flatMap((level, at): SheetColumn<HorizonRow[]>[] => [
        [`>${100 * level}% horizon`, (rows) => horizonText(rows[at] as HorizonRow)],
        ['>95% interval', (rows) => intervalText(rows[at] as HorizonRow)],
      ]),
    ],
    [
      ...(clusteringOf(horizons) ? [`The intervals are for 95% confidence${clusteringOf(horizons)}.`] : []),
      ...(isBounded ? ['A horizon or an interval that leaves the observed range is given as a bound.'] : []),
      ...messagesOf(notices),
      ...reasonsIn(horizons),
    ],
  );
}

function slopeSheet({ metric, scale, slopes }: Curves): Sheet {
  const odds = (logOdds: number): string => significant(Math.exp(logOdds));
  return sheetOf<SlopeRow>(
    `Slopes: the factor by which the odds of success change ${slopes[0]?.unit ?? ''}`,
    slopes,
    [
      ['Agent', (row) => row.solver],
      ['>Odds ratio', (row) => significant(row.odds_ratio)],
      ['>95% interval', (row) => span(row.low, row.high, odds)],
      ['>p', (row) => pValue(row.p)],
    ],
    [
      `Each curve is logistic in ${{ linear: metric, log: `ln(${metric})`, log1p: `ln(1 + ${metric})` }[scale]}.`,
      ...reasonsIn(slopes),
    ],
  );
}

function pointSheet({ metric, curves }: Curves): Sheet {
  const rows = curves.flatMap((curve) =>
    curve.points.filter((_, at) => at % 6 === 0).map((point) => ({ ...curve, ...point })),
  );
  return sheetOf(
    `Fitted solve rate against ${metric}`,
    rows,
    [
      ['Agent', (row) => row.solver],
      [`>${metric}`, (row) => significant(row.x)],
      ['>Rate', (row) => percent(row.rate)],
      ['>95% band', (row) => span(row.low, row.high)],
      ['Resampled', (row) => row.clustered_by],
    ],
    curves.flatMap(({ solver, reason }) => (reason ? [`No curve for ${solver}: ${reason}.`] : [])),
  );
}

export const curveSheets = (result: Curves): Sheet[] =>
  [horizonSheet, slopeSheet, pointSheet].map((sheet) => sheet(result));

/** A row for each point of each curve. Every row also has its solver's slope and horizons. */
export function curveRows({ curves, slopes, horizons }: Curves): object[] {
  const none = { x: null, rate: null, low: null, high: null };
  return curves.flatMap(({ points, ...curve }, at) => {
    const { estimate, low, high, unit } = slopes[at] as SlopeRow;
    const own = horizons
      .filter(({ solver }) => solver === curve.solver)
      .flatMap((row) =>
        (['value', 'low', 'high', 'at_least', 'at_most'] as const).map((field) => [
          `horizon_${100 * row.level}${field === 'value' ? '' : `_${field}`}`,
          row[field],
        ]),
      );
    const summary = { slope: estimate, slope_low: low, slope_high: high, slope_unit: unit };
    return (points.length ? points : [none]).map((point) => ({
      ...curve,
      ...point,
      ...summary,
      ...Object.fromEntries(own),
    }));
  });
}
