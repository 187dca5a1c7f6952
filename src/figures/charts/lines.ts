// A chart of rates against a number. A few series share one panel. With more series, each gets its own panel.
import type { TopLevelSpec } from 'vega-lite';
import { groupBy } from '../../core/collections.js';
import type { CurvePoint } from '../../stats/curve.js';
import { mean } from '../../stats/moments.js';
import type { RateGroup } from '../../study/rates.js';
import type { Canvas } from '../figure.js';
import type { Style } from '../styles.js';
import { AS_LINES, labelsFor } from '../text.js';
import {
  framed,
  isNarrow,
  numberChannel,
  rateAxis,
  type SpecPart,
  seriesChannels,
  sizeNote,
  styleChannels,
  valueAxis,
  WILSON,
} from './frame.js';

export type SeriesPoint = CurvePoint & { agent: string; series: string };
export type RatePoint = SeriesPoint & { problems: number };

export interface Lines {
  points: RatePoint[];
  /** With curves, the points are not joined. */
  curves?: SeriesPoint[];
  /** With `steps`, there is a tick at each x value of the points. With `fromZero`, `log` means log(1 + x). */
  x: { title: string; log?: boolean; fromZero?: boolean; steps?: boolean };
  y: string;
  /** Default: a note that the bars are Wilson intervals. */
  note?: string;
}

const MAX_PANELS = 20;

/** The points of groups whose first two keys are the agent and the series. */
export function pointsOf(
  groups: RateGroup[],
  xOf: (group: RateGroup, measure: number) => number | undefined,
): RatePoint[] {
  return groups.flatMap((group) =>
    group.rates.flatMap(({ rate, low, high, problems }, measure) => {
      const [x, [agent, series]] = [xOf(group, measure), group.keys as [string, string]];
      return rate === null || low === null || high === null || x === undefined
        ? []
        : [{ agent, series, x, rate, low, high, problems }];
    }),
  );
}

/** Only the series that have at least two points. */
export const withSeveral = (points: RatePoint[]): RatePoint[] =>
  [...groupBy(points, ({ series }) => series).values()].filter(({ length }) => length > 1).flat();

function horizontal({ points, curves = [], x }: Lines, title: string | null, room: number): SpecPart {
  const values = [...new Set([...points, ...curves].map((point) => point.x))].sort((a, b) => a - b);
  const most = Math.max(3, Math.floor(room / 32));
  const { scale, ticks } = valueAxis(values, x.log ? (x.fromZero ? 'log1p' : 'log') : 'linear', most);
  const steps =
    x.steps && values.length <= room / 10 ? { values, tickCount: values.length, format: 'd' } : {};
  const spacing = { labelFlush: false, labelOverlap: 'greedy', labelSeparation: 2 };
  return numberChannel('x', scale, { title, ...ticks, ...steps, grid: false, ...spacing });
}

function layersOf(
  { curves }: Lines,
  y: (field: string) => SpecPart,
  shape: SpecPart,
  dodge: SpecPart,
): SpecPart[] {
  const only = (part: string): SpecPart => ({ transform: [{ filter: { field: 'part', equal: part } }] });
  const range = { y: y('low'), y2: { field: 'high' } };
  return [
    ...(curves?.length ? [{ ...only('curve'), mark: { type: 'area', opacity: 0.16 }, encoding: range }] : []),
    { ...only('point'), mark: { type: 'rule', strokeWidth: 0.8, opacity: 0.7, ...dodge }, encoding: range },
    {
      ...only(curves ? 'curve' : 'point'),
      mark: { type: 'line', ...(curves ? {} : dodge) },
      encoding: { y: y('rate') },
    },
    { ...only('point'), mark: { type: 'point', ...dodge }, encoding: { y: y('rate'), shape } },
  ];
}

function rowsOf({ points, curves = [] }: Lines, labels: Map<string, string>): SpecPart[] {
  const names = [...labels.keys()];
  return [
    ...points.map((point) => ({ part: 'point', ...point })),
    ...curves.map((point) => ({ part: 'curve', ...point })),
  ]
    .filter(({ series }) => labels.has(series))
    .map((row) => ({ ...row, label: labels.get(row.series), place: names.indexOf(row.series) }));
}

function overlaid(lines: Lines, styles: Map<string, Style>, width: number): SpecPart {
  const { labels, color, shape } = seriesChannels(styles, width);
  // Shift the series slightly apart, so that their intervals do not hide one another.
  const dodge = { xOffset: { expr: `(datum.place - ${(styles.size - 1) / 2}) * 2.5` } };
  return {
    height: isNarrow(width) ? 130 : 190,
    data: { values: rowsOf(lines, labels) },
    encoding: { x: horizontal(lines, lines.x.title, width - 50), color },
    layer: layersOf(lines, (field) => rateAxis(field, lines.y), shape, dodge),
  };
}

function panels(lines: Lines, styles: Map<string, Style>, width: number): SpecPart {
  const columns = Math.min(
    styles.size,
    isNarrow(width) ? 2 : styles.size <= 6 ? 3 : styles.size <= 16 ? 4 : 5,
  );
  const [spacing, axis] = [10, 52];
  const room = Math.floor((width - axis - spacing * (columns - 1)) / columns);
  const labels = labelsFor([...styles.keys()], room, 3);
  const { color, shape } = styleChannels(styles, labels, null);
  return {
    data: { values: rowsOf(lines, labels) },
    facet: { field: 'label', type: 'nominal', sort: { field: 'place', op: 'min' }, header: AS_LINES },
    columns,
    spacing,
    spec: {
      width: room,
      height: Math.min(85, Math.round(room * 0.65)),
      encoding: { x: horizontal(lines, lines.x.title, room), color },
      layer: layersOf(lines, (field) => rateAxis(field, lines.y, 3), shape, {}),
    },
  };
}

export function lineChart({ width, styles }: Canvas, lines: Lines): TopLevelSpec {
  const all = styles.forRows(lines.points);
  const isCrowded =
    all.size > (isNarrow(width) ? 3 : 4) ||
    new Set([...all.values()].map(({ colour }) => colour)).size < all.size;
  const ranked = [...groupBy(lines.points, ({ series }) => series)]
    .map(([series, own]) => ({ series, rate: mean(own.map(({ rate }) => rate)) }))
    .sort((a, b) => b.rate - a.rate);
  const count = Math.min(MAX_PANELS, ranked.length);
  const names = Array.from(
    { length: count },
    (_, at) => ranked[Math.round((at * (ranked.length - 1)) / Math.max(1, count - 1))]?.series as string,
  );
  const shown = new Map(names.map((name) => [name, all.get(name) as Style]));
  const points = lines.points.filter(({ series }) => shown.has(series));
  const thinned = count < all.size ? ` ${count} of ${all.size} agents, evenly spaced by rank.` : '';
  const note = `${sizeNote(points, 'a point')} ${lines.note ?? WILSON}${thinned}`;
  return framed(width, note, isCrowded ? panels(lines, shown, width) : overlaid(lines, all, width));
}
