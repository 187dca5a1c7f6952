// A point for each solver, with an interval along both axes.
import type { TopLevelSpec } from 'vega-lite';
import type { Canvas } from '../figure.js';
import type { Style } from '../styles.js';
import { DASHED, INK } from '../theme.js';
import {
  evenlySpaced,
  framed,
  isNarrow,
  rateAxis,
  type SpecPart,
  seriesChannels,
  sizeNote,
} from './frame.js';
import type { RatePoint } from './lines.js';
import { NUMBER_MARK, numberOffsets, shareAlong } from './numbers.js';

export type PointWithIntervals = RatePoint & { x_low: number; x_high: number };

export interface Scatter {
  points: PointWithIntervals[];
  x: (field: string) => SpecPart;
  y: string;
  /** A dashed line through these points. */
  guide: { x: number; rate: number }[];
  guideSteps?: boolean;
  note: string;
}

/** With more points than this, colours and shapes are hard to match to the legend, so the points also get numbers. */
const MAX_UNNUMBERED = 6;
const MAX_ALL_NAMED = 24;
const NAMED_OF_MANY = 12;

/** Of many points, those on the guide are named first. */
function namedOf(
  ranked: PointWithIntervals[],
  guide: Scatter['guide'],
): { named: PointWithIntervals[]; note: string } {
  if (ranked.length <= MAX_ALL_NAMED) return { named: ranked, note: '' };
  const onGuide = ranked.filter((point) => guide.some(({ x, rate }) => x === point.x && rate === point.rate));
  const named = evenlySpaced(onGuide.length > 1 ? onGuide : ranked, NAMED_OF_MANY);
  const which = onGuide.length > 1 ? 'on the dashed line' : 'at equal steps through their ranking';
  return {
    named,
    note: ` All ${ranked.length} agents are drawn, and ${named.length} ${which} are named. The others are grey, and have no bars.`,
  };
}

export function scatterChart(
  { width, height: wanted, styles }: Canvas,
  { points, x, y, guide, guideSteps, note }: Scatter,
): TopLevelSpec {
  const ranked = points.toSorted((a, b) => b.rate - a.rate);
  const { named: some, note: unnamed } = namedOf(ranked, guide);
  const named = styles.agents.inOrder(some, ({ series }) => series);
  const [isNumbered, own] = [points.length > MAX_UNNUMBERED, styles.forRows(named)];
  const names = named.map(
    ({ series }, at) => `${isNumbered ? `${at + 1}: ` : ''}${styles.agents.nameOf(series)}`,
  );
  const styled = new Map(named.map(({ series }, at) => [names[at] as string, own.get(series) as Style]));
  const { labels, color, shape, legendHeight } = seriesChannels(styled, width);
  const height =
    wanted === undefined ? (isNarrow(width) ? 170 : 230) : Math.max(20, wanted - legendHeight - 36);
  const offsets = numberOffsets(
    named.map((point, at) => ({
      x: shareAlong(x('x'), point.x) * (width - 55),
      y: (1 - point.rate) * height,
      number: at + 1,
    })),
  );
  const values = ranked.map((point) => {
    const at = named.indexOf(point);
    return { ...point, ...offsets[at], number: at + 1, label: labels.get(names[at] ?? '') ?? null };
  });
  const at = { x: x('x'), y: rateAxis('rate', y) };
  const bar = { type: 'rule', strokeWidth: isNumbered ? 0.6 : 0.8, opacity: isNumbered ? 0.35 : 0.7 };
  const rest = {
    transform: [{ filter: '!isValid(datum.label)' }],
    mark: { type: 'point', color: INK.faint, size: 10 },
    encoding: at,
  };
  const numbers = { mark: NUMBER_MARK, encoding: { ...at, text: { field: 'number' } } };
  return framed(width, `${sizeNote(points, 'a point')} ${note}${unnamed}`, {
    height,
    data: { values },
    layer: [
      {
        data: { values: guide },
        mark: { type: 'line', color: INK.line, ...DASHED, interpolate: guideSteps ? 'step-after' : 'linear' },
        encoding: at,
      },
      ...(named.length < points.length ? [rest] : []),
      {
        transform: [{ filter: 'isValid(datum.label)' }],
        layer: [
          { mark: bar, encoding: { ...at, y: rateAxis('low', y), y2: { field: 'high' }, color } },
          { mark: bar, encoding: { ...at, x: x('x_low'), x2: { field: 'x_high' }, color } },
          { mark: { type: 'point', size: isNumbered ? 22 : 34 }, encoding: { ...at, color, shape } },
          ...(isNumbered ? [numbers] : []),
        ],
      },
    ],
  });
}
