// A point for each solver, with an interval along both axes.
import type { TopLevelSpec } from 'vega-lite';
import type { Canvas } from '../figure.js';
import { DASHED, INK } from '../theme.js';
import { framed, isNarrow, rateAxis, type SpecPart, seriesChannels, sizeNote } from './frame.js';
import type { RatePoint } from './lines.js';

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
const MAX_NAMED = 24;

export function scatterChart(
  { width, styles }: Canvas,
  { points, x, y, guide, guideSteps, note }: Scatter,
): TopLevelSpec {
  const ranked = points.toSorted((a, b) => b.rate - a.rate);
  const named = ranked.slice(0, MAX_NAMED);
  const [isNumbered, own] = [points.length > MAX_UNNUMBERED, styles.forRows(named)];
  const nameOf = ({ series }: PointWithIntervals, at: number): string =>
    isNumbered ? `${at + 1}: ${series}` : series;
  const plain = { colour: INK.line, shape: 'circle' };
  const styled = new Map(named.map((point, at) => [nameOf(point, at), own.get(point.series) ?? plain]));
  const { labels, color, shape } = seriesChannels(styled, width);
  const values = ranked.map((point, at) => ({
    ...point,
    number: at + 1,
    label: labels.get(nameOf(point, at)) ?? null,
  }));
  const at = { x: x('x'), y: rateAxis('rate', y) };
  const bar = { type: 'rule', strokeWidth: 0.8, opacity: isNumbered ? 0.4 : 0.7 };
  const rest = {
    transform: [{ filter: '!isValid(datum.label)' }],
    mark: { type: 'point', color: INK.line, size: 10, opacity: 0.6 },
    encoding: at,
  };
  const unnamed = named.length < points.length ? ` The best ${MAX_NAMED} are named.` : '';
  const numbers = {
    mark: { type: 'text', dx: -4, dy: -5, align: 'right', fontSize: 6 },
    encoding: { ...at, text: { field: 'number' } },
  };
  return framed(width, `${sizeNote(points, 'a point')} ${note}${unnamed}`, {
    height: isNarrow(width) ? 170 : 230,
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
          { mark: { type: 'point', size: 34 }, encoding: { ...at, color, shape } },
          ...(isNumbered ? [numbers] : []),
        ],
      },
    ],
  });
}
