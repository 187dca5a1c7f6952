// A chart with one estimate on each row, with its intervals. The numbers are written in the right margin.
import type { TopLevelSpec } from 'vega-lite';
import { groupBy } from '../../core/collections.js';
import { mean } from '../../stats/moments.js';
import type { Rate } from '../../stats/rate.js';
import { AS_LINES, CENTRED_LINES, labelsFor, mostLines } from '../text.js';
import { DASHED, FONT_SIZE, INK, SHAPES } from '../theme.js';
import { framed, isNarrow, labelChannel, rateAxis, type SpecPart, WILSON } from './frame.js';

export interface Dot {
  name: string;
  /** Dots with the same name are drawn together. The group decides the shape of a dot. */
  group?: string;
  colour: string;
  value: number;
  low: number | null;
  high: number | null;
  /** A wider interval, drawn thin. */
  outer_low?: number | null;
  outer_high?: number | null;
  text: string;
}

export interface Dots {
  dots: Dot[];
  /** The horizontal channel, for a field. */
  x: (field: string) => SpecPart;
  /** A value to mark with a line. */
  reference?: number;
  note: string;
}

export function rateDot(estimate: Rate): Omit<Dot, 'name' | 'colour'>[] {
  const { rate, low, high, clustered_low, clustered_high, problems } = estimate;
  if (rate === null) return [];
  const text = `${(100 * rate).toFixed(1)}%, n = ${problems.toLocaleString('en-US')}`;
  return [{ value: rate, low, high, outer_low: clustered_low, outer_high: clustered_high, text }];
}

/** Sorts the dots by the mean rate of their name, highest first. */
const byRate = (dots: Dot[]): Dot[] =>
  [...groupBy(dots, ({ name }) => name).values()]
    .sort((a, b) => mean(b.map(({ value }) => value)) - mean(a.map(({ value }) => value)))
    .flat();

const hasOuter = (dots: Dot[]): boolean => dots.some((dot) => typeof dot.outer_low === 'number');

export const rateChart = (width: number, dots: Dot[], title: string, moreNote = ''): TopLevelSpec =>
  dotChart(width, {
    dots: byRate(dots),
    x: (field) => rateAxis(field, title, isNarrow(width) ? 3 : 5),
    note: `n counts problems. ${WILSON}${hasOuter(dots) ? ' Thin lines: the same, clustered by repository.' : ''}${moreNote}`,
  });

export function dotChart(width: number, { dots, x, reference, note }: Dots): TopLevelSpec {
  const labels = labelsFor(
    dots.map(({ name }) => name),
    isNarrow(width) ? 80 : 200,
    isNarrow(width) ? 3 : 2,
  );
  const groups = [...new Set(dots.flatMap(({ group }) => group ?? []))];
  const lines = mostLines(labels.values());
  const values = dots.map((dot) => {
    const own = dots.filter(({ name }) => name === dot.name);
    return {
      ...dot,
      label: labels.get(dot.name),
      shift: (own.indexOf(dot) - (own.length - 1) / 2) * 8.5,
      together: own.length,
    };
  });
  const step =
    Math.max(lines * 8, ...values.map(({ together }) => together * 8.5)) +
    (dots.length > 30 && groups.length < 2 ? 2 : 6);
  const yOffset = { expr: 'datum.shift' };
  const color = { field: 'colour', type: 'nominal', scale: null };
  const bar = (from: string, to: string, strokeWidth: number): SpecPart => ({
    transform: [{ filter: `isValid(datum.${from})` }],
    mark: { type: 'rule', strokeWidth, yOffset },
    encoding: { x: x(from), x2: { field: to }, color },
  });
  const shape = {
    field: 'group',
    type: 'nominal',
    scale: { domain: groups, range: SHAPES },
    legend: { title: null, symbolFillColor: INK.quiet, columns: isNarrow(width) ? 1 : 4 },
  };
  const axis = {
    title: null,
    ticks: false,
    domain: false,
    grid: groups.length < 2,
    labelPadding: 7,
    ...AS_LINES,
    ...CENTRED_LINES,
  };
  const marks = [
    ...(hasOuter(dots) ? [bar('outer_low', 'outer_high', 0.5)] : []),
    ...(dots.some(({ low }) => low !== null) ? [bar('low', 'high', 1.5)] : []),
    {
      mark: { type: 'point', size: 28, yOffset },
      encoding: { x: x('value'), color, ...(groups.length ? { shape } : {}) },
    },
    {
      mark: {
        type: 'text',
        align: 'left',
        x: 'width',
        dx: 7,
        yOffset,
        fontSize: FONT_SIZE.note,
        color: INK.quiet,
      },
      encoding: { text: { field: 'text' } },
    },
  ];
  const line = {
    data: { values: [{ value: reference }] },
    mark: { type: 'rule', color: INK.line, ...DASHED },
    encoding: { x: x('value') },
  };
  return framed(width, note, {
    height: step * labels.size,
    data: { values },
    layer: [
      ...(reference === undefined ? [] : [line]),
      { encoding: { y: labelChannel('label', labels, axis) }, layer: marks },
    ],
  });
}
