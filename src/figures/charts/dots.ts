// A chart with one estimate on each row, with its intervals. The numbers are written in the right margin.
import type { TopLevelSpec } from 'vega-lite';
import { groupBy } from '../../core/collections.js';
import { mean } from '../../stats/moments.js';
import type { Rate } from '../../stats/rate.js';
import type { Canvas, Page } from '../figure.js';
import { percent, whole } from '../tables/sheet.js';
import { widestLine } from '../text.js';
import { COLOURS, DASHED, FONT_SIZE, INK, SHAPES } from '../theme.js';
import { besideLabels, framed, isNarrow, rateAxis, type SpecPart, sizeNote, WILSON } from './frame.js';
import { type Rows, rowsFor } from './rows.js';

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

export interface RateDot extends Omit<Dot, 'text'> {
  /** The stored name, which decides the dot's place in the user's order. */
  series: string;
  problems: number;
  /** The rates if errors count as unsolved and as solved. */
  bounds?: string;
}

export function rateDot(estimate: Rate): Omit<RateDot, 'name' | 'series' | 'colour'>[] {
  const { rate, low, high, clustered_low, clustered_high, problems } = estimate;
  if (rate === null) return [];
  return [{ value: rate, low, high, outer_low: clustered_low, outer_high: clustered_high, problems }];
}

/** Sorts the dots by the mean rate of their name, highest first. */
const byRate = (dots: RateDot[]): RateDot[] =>
  [...groupBy(dots, ({ name }) => name).values()]
    .sort((a, b) => mean(b.map(({ value }) => value)) - mean(a.map(({ value }) => value)))
    .flat();

const hasOuter = (dots: Omit<Dot, 'text'>[]): boolean =>
  dots.some((dot) => typeof dot.outer_low === 'number');

/** If each group has one number of problems, the caption can give it, and the rows need not. */
function commonSizes(dots: RateDot[]): string | undefined {
  const isCommon = (own: RateDot[]): boolean => own.every(({ problems }) => problems === own[0]?.problems);
  if (isCommon(dots)) return sizeNote(dots);
  const groups = [...groupBy(dots, ({ group }) => group)];
  if (!groups.every(([, own]) => isCommon(own))) return undefined;
  return groups.map(([group, own]) => `${group}: ${sizeNote(own)}`).join(' ');
}

export function rateChart(canvas: Canvas, given: RateDot[], title: string): TopLevelSpec {
  const sizes = commonSizes(given);
  // One column has no room for both. The notice about errors then gives the bounds.
  const hasBounds = given.some(({ bounds }) => bounds) && (sizes !== undefined || !isNarrow(canvas.width));
  const dots = canvas.styles.agents
    .inOrder(byRate(given), ({ series }) => series)
    .map((dot) => ({
      ...dot,
      text: `${percent(dot.value)}${sizes ? '' : `, n = ${whole(dot.problems)}`}${hasBounds && dot.bounds ? ` (${dot.bounds})` : ''}`,
    }));
  const note = [
    sizes ?? sizeNote(given, 'a point'),
    WILSON,
    hasOuter(dots) && 'Thin lines: the same, clustered by repository.',
    hasBounds && 'In brackets: the rate if errors count as unsolved or as solved.',
  ];
  return dotChart(canvas, {
    dots,
    x: (field) => rateAxis(field, title, isNarrow(canvas.width) ? 3 : 5),
    note: note.filter(Boolean).join(' '),
  });
}

const GAP = 8.5;
const LEAST_PLOT_WIDTH = 78;

type Placed<T> = T & { label: string | undefined; shift: number; is_named: boolean };

/** Gives each name a row, and each of a name's items a place in that row. `room` is the width that the plot has left. */
export function inRows<T extends { name: string; text: string }>(
  page: Page,
  items: T[],
  margin: number,
): { rows: Rows; values: Placed<T>[]; room: number; texts: SpecPart[] } {
  const byName = groupBy(items, ({ name }) => name);
  const together = Math.max(...[...byName.values()].map(({ length }) => length));
  const free =
    page.width - 22 - (widestLine(items.map(({ text }) => text)) * FONT_SIZE.note) / FONT_SIZE.label;
  const rows = rowsFor(page, [...byName.keys()], {
    labelWidth: Math.max(50, Math.min(0.46 * page.width, free - LEAST_PLOT_WIDTH)),
    content: (GAP - 0.5) * together,
    padding: byName.size > 20 && together < 2 ? 3 : 6,
    margin,
  });
  const gap = Math.min(GAP, rows.step / (together + (rows.hasRoom ? 0 : 1)));
  const values = items.map((item) => {
    const own = byName.get(item.name) as T[];
    const shift = (own.indexOf(item) - (own.length - 1) / 2) * gap;
    return { ...item, label: rows.labels.get(item.name), shift, is_named: rows.named.has(item.name) };
  });
  const text = { type: 'text', align: 'left', x: 'width', dx: 7, fontSize: FONT_SIZE.note, color: INK.quiet };
  const texts = {
    transform: [{ filter: 'datum.is_named' }],
    mark: { ...text, yOffset: { expr: 'datum.shift' } },
    encoding: { text: { field: 'text' } },
  };
  const room = free - widestLine(rows.labels.values());
  return { rows, values, room, texts: rows.hasRoom || together === 1 ? [texts] : [] };
}

export function dotChart(page: Page, { dots, x, reference, note }: Dots): TopLevelSpec {
  const groups = [...new Set(dots.flatMap(({ group }) => group ?? []))];
  const columns = Math.max(1, Math.floor((0.7 * page.width) / (widestLine(groups) + 20)));
  const legendHeight = groups.length ? 8 + 10 * Math.ceil(groups.length / columns) : 0;
  const { rows, values, room, texts } = inRows(page, dots, 36 + legendHeight);
  const yOffset = { expr: 'datum.shift' };
  const legend = { title: null, columns, symbolStrokeWidth: 0 };
  const ofGroup = (range: string[], own: SpecPart): SpecPart => ({
    field: 'group',
    type: 'nominal',
    scale: { domain: groups, range },
    legend: own,
  });
  // Shapes are too small to tell apart in thin rows, so colour shows the group there.
  const isByGroup = !rows.hasRoom && groups.length > 1;
  const color = isByGroup ? ofGroup(COLOURS, legend) : { field: 'colour', type: 'nominal', scale: null };
  const shape = ofGroup(SHAPES, isByGroup ? legend : { ...legend, symbolFillColor: INK.quiet });
  const thinning = Math.min(1, Math.max(0.4, rows.step / 9));
  const bar = (from: string, to: string, width: number): SpecPart => ({
    transform: [{ filter: `isValid(datum.${from})` }],
    mark: { type: 'rule', strokeWidth: width * thinning, yOffset, opacity: isByGroup ? 0.5 : 1 },
    encoding: { x: x(from), x2: { field: to }, color },
  });
  const marks = [
    ...(hasOuter(dots) ? [bar('outer_low', 'outer_high', 0.5)] : []),
    ...(dots.some(({ low }) => low !== null) ? [bar('low', 'high', 1.5)] : []),
    {
      mark: { type: 'point', size: 28 * thinning ** 1.5, yOffset },
      encoding: { x: x('value'), color, ...(groups.length ? { shape } : {}) },
    },
    ...texts,
  ];
  const line = {
    data: { values: [{ value: reference }] },
    mark: { type: 'rule', color: INK.line, ...DASHED },
    encoding: { x: x('value') },
  };
  return framed(page.width, note + rows.note, {
    height: rows.height,
    ...besideLabels(room + 40),
    data: { values: values.map((dot) => (dot.is_named ? dot : { ...dot, colour: INK.faint })) },
    layer: [
      ...(reference === undefined ? [] : [line]),
      { encoding: { y: rows.channel('label', { grid: true }) }, layer: marks },
    ],
  });
}
