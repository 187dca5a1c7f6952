// What every chart shares: its size, the note for its caption, and its axis of rates.
import type { TopLevelSpec } from 'vega-lite';
import { extent } from '../../stats/moments.js';
import type { Scale } from '../../study/curves.js';
import type { Style } from '../styles.js';
import { problemRange } from '../tables/sheet.js';
import { AS_LINES, labelsFor, mostLines, widestLine } from '../text.js';
import { THEME } from '../theme.js';

/** A part of a Vega-Lite spec. Compiling checks it, and any warning fails the figure. */
export type SpecPart = Record<string, unknown>;

export const SCHEMA = 'https://vega.github.io/schema/vega-lite/v6.json';
export const WILSON = 'Bars: 95% Wilson intervals.';

/** The largest number of problems that a scatter plot draws. */
export const MAX_POINTS = 2000;

/** True for a column of a two-column paper, and false for the text of a one-column paper. */
export const isNarrow = (width: number): boolean => width < 380;

/** At most `count` of the items, at equal steps from the first to the last. */
export function evenlySpaced<T>(items: readonly T[], count: number): T[] {
  const length = Math.min(count, items.length);
  return Array.from(
    { length },
    (_, at) => items[Math.round((at * (items.length - 1)) / Math.max(1, length - 1))] as T,
  );
}

/** A spec and all the layers and panels inside it. With a `depth` of 1, only those that are directly inside it. */
export function viewsOf(spec: object, depth?: 1): SpecPart[] {
  const view = spec as SpecPart;
  const inner = ['layer', 'vconcat', 'hconcat', 'spec'].flatMap((key) => (view[key] ?? []) as SpecPart[]);
  return depth ? inner : [view, ...inner.flatMap((one) => viewsOf(one))];
}

/**
 * A single view is fitted to the width, with its axes and legend. Small multiples size their own panels. The note
 * explains the marks. It is not drawn: finish.ts adds it to the caption.
 */
export function framed(width: number, note: string, body: SpecPart): TopLevelSpec {
  return {
    $schema: SCHEMA,
    ...('facet' in body || 'vconcat' in body
      ? {}
      : { width, autosize: { type: 'fit-x', contains: 'padding' } }),
    description: note,
    config: THEME,
    ...body,
  } as unknown as TopLevelSpec;
}

/**
 * For a chart with long labels left of its plot, which is `room` points wide. The legend ends above the plot's right
 * edge, because it would otherwise leave the figure. axis-titles.ts breaks the titles to fit the room.
 */
export const besideLabels = (room: number, yRoom?: number): SpecPart => ({
  usermeta: { x_room: room, y_room: yRoom },
  config: { ...THEME, legend: { ...THEME.legend, layout: { top: { anchor: 'end' } } } },
});

export const numberChannel = (field: string, scale: SpecPart, axis: SpecPart): SpecPart => ({
  field,
  type: 'quantitative',
  scale,
  axis,
});

export function rateAxis(field: string, title: string | null, ticks = 5): SpecPart {
  const values = Array.from({ length: ticks }, (_, at) => at / (ticks - 1));
  return numberChannel(field, { domain: [0, 1] }, { title, format: '.0%', values, labelFlush: false });
}

/** One row or column for each label, in their order. */
export const labelChannel = (field: string, labels: Map<string, string>, axis: SpecPart): SpecPart => ({
  field,
  type: 'nominal',
  scale: { domain: [...labels.values()] },
  axis,
});

export const gradientLegend = (title: string, format: string): SpecPart => ({
  title,
  format,
  titleOrient: 'left',
  tickCount: 2,
  gradientLength: 80,
});

/** "n = 30 problems.", or "n = 12 to 30 problems a point." */
export function sizeNote(rows: readonly { problems: number }[], per = ''): string {
  return `n = ${problemRange(rows.map(({ problems }) => problems))}${per && ` ${per}`}.`;
}

/** Colour and shape by the field `label`. */
export function styleChannels(
  styles: Map<string, Style>,
  labels: Map<string, string>,
  legend: SpecPart | null,
): { color: SpecPart; shape: SpecPart } {
  const channel = (part: keyof Style): SpecPart => ({
    field: 'label',
    type: 'nominal',
    scale: { domain: [...labels.values()], range: [...styles.values()].map((style) => style[part]) },
    legend,
  });
  return { color: channel('colour'), shape: channel('shape') };
}

/** Colour and shape by the field `label`, with one legend that fits the width. */
export function seriesChannels(
  styles: Map<string, Style>,
  width: number,
): { labels: Map<string, string>; color: SpecPart; shape: SpecPart; legendHeight: number } {
  const room = width - 55;
  const labels = labelsFor(
    [...styles.keys()],
    styles.size > 8 && !isNarrow(width) ? room / 2 - 20 : room - 12,
    styles.size > 8 ? 1 : 2,
  );
  const columns = Math.max(1, Math.floor(room / (widestLine(labels.values()) + 20)));
  const legend = {
    title: null,
    columns,
    labelExpr: AS_LINES.labelExpr,
    rowPadding: 0,
    symbolStrokeWidth: 0,
    symbolSize: 36,
  };
  const legendHeight = 8 + Math.ceil(styles.size / columns) * (2 + 8 * mostLines(labels.values()));
  return { labels, legendHeight, ...styleChannels(styles, labels, legend) };
}

/** Ticks at 1, 2 and 5 times the powers of ten, thinned to fit, and the domain that holds the values. */
export function logAxis(values: readonly number[], most = 7): { scale: SpecPart; ticks: SpecPart } {
  const [least, greatest] = extent(values);
  const [from, to] = [Math.floor(Math.log10(least)), Math.ceil(Math.log10(greatest))];
  const domain = [least / 1.15, greatest * 1.15] as const;
  const within = (steps: number[], stride = 1): number[] =>
    Array.from({ length: to - from + 1 }, (_, at) => from + at)
      .filter((power) => power % stride === 0)
      .flatMap((power) => steps.map((step) => Number(`${step}e${power}`)))
      .filter((tick) => tick >= domain[0] && tick <= domain[1]);
  const choices = [
    within([1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 7, 8, 9]),
    within([1, 1.5, 2, 3, 5, 7]),
    within([1, 2, 5]),
    within([1, 3]),
    within([1]),
  ];
  const ticks = choices.find(({ length }) => length <= most) ?? within([1], Math.ceil((to - from) / most));
  return {
    scale: { type: 'log', domain, nice: false },
    ticks: { values: ticks, tickCount: 99, labelExpr: "format(datum.value, ',~g')", labelFlush: false },
  };
}

/** Like `logAxis`, but for log(1 + x), with a tick at 0. */
function logAxisFromZero(values: readonly number[], most = 7): { scale: SpecPart; ticks: SpecPart } {
  const greatest = values.reduce((a, b) => Math.max(a, b), 1);
  const { ticks } = logAxis([1, greatest], most - 1);
  return {
    scale: { type: 'symlog', constant: 1, domain: [-0.13, greatest * 1.15], nice: false },
    ticks: { ...ticks, values: [0, ...(ticks.values as number[])] },
  };
}

/** The scale and the ticks for the values of a metric. */
export function valueAxis(
  values: readonly number[],
  scale: Scale,
  most: number,
): { scale: SpecPart; ticks: SpecPart } {
  if (scale !== 'linear') return (scale === 'log1p' ? logAxisFromZero : logAxis)(values, most);
  return {
    scale: { zero: false, nice: false, padding: 8 },
    ticks: { tickCount: most, labelExpr: "format(datum.value, ',~g')" },
  };
}
