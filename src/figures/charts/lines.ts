// A chart of rates against a number. A few series share one panel. With more series, each gets its own panel. With
// too many for that, they are grey lines in one panel.
import type { TopLevelSpec } from 'vega-lite';
import { groupBy } from '../../core/collections.js';
import type { CurvePoint } from '../../stats/curve.js';
import { mean } from '../../stats/moments.js';
import type { RateGroup } from '../../study/rates.js';
import type { Canvas } from '../figure.js';
import type { Style } from '../styles.js';
import { AS_LINES, labelsFor } from '../text.js';
import { COLOURS, INK, SHAPES } from '../theme.js';
import {
  evenlySpaced,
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
  /** All agents together. */
  pooled?: { name: string; points: (CurvePoint & { problems: number })[]; curve: CurvePoint[] };
  /** With `steps`, there is a tick at each x value of the points. With `fromZero`, `log` means log(1 + x). */
  x: { title: string; log?: boolean; fromZero?: boolean; steps?: boolean };
  y: string;
  /** For a chart that is itself a panel of a figure. */
  isOnePanel?: boolean;
  /** Default: a note that the bars are Wilson intervals. */
  note?: string;
}

const POOLED: Style = { colour: '#000000', shape: 'diamond' };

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

/** A series as it is drawn. */
interface Shown {
  series: string;
  name: string;
  style: Style;
}

function rowsOf({ points, curves = [] }: Lines, shown: Shown[], labels: Map<string, string>): SpecPart[] {
  return [
    ...points.map((point) => ({ part: 'point', ...point })),
    ...curves.map((point) => ({ part: 'curve', ...point })),
  ].flatMap((row) => {
    const place = shown.findIndex(({ series }) => series === row.series);
    return place < 0 ? [] : { ...row, label: labels.get(shown[place]?.name ?? ''), place };
  });
}

const stylesOf = (shown: Shown[]): Map<string, Style> =>
  new Map(shown.map(({ name, style }) => [name, style]));

/** Each series that is not in `shown` is a thin grey line: its curve, or else the line through its points. */
function overlaid(lines: Lines, shown: Shown[], width: number): SpecPart {
  const { labels, color, shape } = seriesChannels(stylesOf(shown), width);
  // Shift the series slightly apart, so that their intervals do not hide one another.
  const dodge = { xOffset: { expr: `(datum.place - ${(shown.length - 1) / 2}) * 2.5` } };
  const y = (field: string): SpecPart => rateAxis(field, lines.y);
  const curves = groupBy(lines.curves ?? [], ({ series }) => series);
  const all = groupBy(lines.points, ({ series }) => series);
  const others = [...all].flatMap(([series, own]) =>
    shown.some((one) => one.series === series) ? [] : (curves.get(series) ?? own),
  );
  const grey = {
    data: { values: others },
    mark: { type: 'line', strokeWidth: 0.5, opacity: all.size > 40 ? 0.5 : 0.9 },
    encoding: { y: y('rate'), detail: { field: 'series' }, color: { value: INK.faint } },
  };
  return {
    height: isNarrow(width) ? (others.length ? 160 : 130) : 190,
    data: { values: rowsOf(lines, shown, labels) },
    encoding: { x: horizontal(lines, lines.x.title, width - 50), color },
    layer: [...(others.length ? [grey] : []), ...layersOf(lines, y, shape, dodge)],
  };
}

const columnsFor = (panels: number, width: number): number =>
  Math.min(panels, isNarrow(width) ? 2 : panels <= 6 ? 3 : panels <= 16 ? 4 : 5);

function panels(lines: Lines, shown: Shown[], width: number): SpecPart {
  const { length } = shown;
  const columns = columnsFor(length, width);
  const [spacing, axis] = [10, 54];
  const room = Math.floor((width - axis - spacing * (columns - 1)) / columns);
  const labels = labelsFor([...stylesOf(shown).keys()], room, 3);
  const { color, shape } = styleChannels(stylesOf(shown), labels, null);
  return {
    data: { values: rowsOf(lines, shown, labels) },
    facet: { field: 'label', type: 'nominal', sort: { field: 'place', op: 'min' }, header: AS_LINES },
    columns,
    spacing,
    spec: {
      width: room,
      height: Math.min(length > 12 ? 62 : 85, Math.round(room * 0.65)),
      encoding: { x: horizontal(lines, lines.x.title, room), color },
      layer: layersOf(lines, (field) => rateAxis(field, lines.y, 3), shape, {}),
    },
  };
}

/** The pooled curve is drawn as one more series. No agent can have its key, which is empty. */
function withPooled({ pooled, ...lines }: Lines): Lines {
  if (!pooled) return lines;
  const own = { agent: '', series: '' };
  const curves = [...(lines.curves ?? []), ...pooled.curve.map((point) => ({ ...point, ...own }))];
  const points = [...lines.points, ...pooled.points.map((point) => ({ ...point, ...own }))];
  return { ...lines, points, ...(curves.length ? { curves } : {}) };
}

function layoutFor(
  { width, height = Infinity, styles }: Canvas,
  given: Lines,
): { body: SpecPart; note: string } {
  const [all, lines] = [styles.forRows(given.points), withPooled(given)];
  const pooled = given.pooled ? [{ series: '', name: given.pooled.name, style: POOLED }] : [];
  const shownAs = (series: string): Shown => ({
    series,
    name: styles.agents.nameOf(series),
    style: all.get(series) as Style,
  });
  const inOrder = (names: string[]): Shown[] => [
    ...styles.agents.inOrder(names, String).map(shownAs),
    ...pooled,
  ];
  const colours = new Set([...all.values()].map(({ colour }) => colour));
  const count = all.size + pooled.length;
  const hasRoomForPanels =
    !given.isOnePanel &&
    count <= (isNarrow(width) ? 8 : 20) &&
    height >= 20 + 70 * Math.ceil(count / columnsFor(count, width));
  const isFew = all.size <= (isNarrow(width) ? 3 : 4);
  const sharesPanel =
    colours.size === all.size ? isFew || (!hasRoomForPanels && all.size <= 6) : isFew && !hasRoomForPanels;
  if (sharesPanel) return { body: overlaid(lines, inOrder([...all.keys()]), width), note: '' };
  const ranked = [...groupBy(given.points, ({ series }) => series)]
    .map(([series, own]) => ({ series, rate: mean(own.map(({ rate }) => rate)) }))
    .sort((a, b) => b.rate - a.rate)
    .map(({ series }) => series);
  if (hasRoomForPanels) return { body: panels(lines, inOrder(ranked), width), note: '' };
  const each = ` Each of the ${all.size} agents is a line.`;
  if (pooled.length)
    return { body: overlaid(lines, pooled, width), note: `${each} These are grey, and have no intervals.` };
  const three = evenlySpaced(ranked, 3).map((series, at) => ({
    ...shownAs(series),
    style: { colour: COLOURS[at] as string, shape: SHAPES[at] as string },
  }));
  return {
    body: overlaid(lines, three, width),
    note: `${each} The three in colour have the highest, the middle and the lowest mean rate over their points. The others are grey, and have no intervals.`,
  };
}

export function lineChart(canvas: Canvas, lines: Lines): TopLevelSpec {
  const { body, note } = layoutFor(canvas, lines);
  return framed(canvas.width, `${sizeNote(lines.points, 'a point')} ${lines.note ?? WILSON}${note}`, body);
}
