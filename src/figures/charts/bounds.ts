// Estimates that may be only bounds, in a row for each name or against a date. A bound is a hollow triangle that
// points to where the value lies, and an interval that leaves the observed range is dashed.
import type { TopLevelSpec } from 'vega-lite';
import { extent } from '../../stats/moments.js';
import type { Page } from '../figure.js';
import { COLOURS, DASHED, INK } from '../theme.js';
import { inRows } from './dots.js';
import { besideLabels, framed, isNarrow, type SpecPart } from './frame.js';
import { NUMBER_MARK, numberOffsets, shareAlong } from './numbers.js';

export interface Estimate {
  name: string;
  /** There are two groups. The first is drawn with circles, and the second with squares. */
  group: string;
  colour: string;
  value: number;
  bound: 'above' | 'below' | null;
  /** The ends of the line to draw. */
  low: number;
  high: number;
  is_open: boolean;
  text: string;
  /** As YYYY-MM-DD. */
  date: string | null;
}

interface Bounds {
  estimates: Estimate[];
  groups: string[];
  /** The channel of the values, for a field. */
  along: (field: string) => SpecPart;
  note: string;
}

const only = (filter: string): SpecPart => ({ transform: [{ filter }] });

/** If the marks are crowded, they are smaller, and their colour shows the group and not the agent. */
function marksOf(
  { estimates, groups, along }: Bounds,
  axis: 'x' | 'y',
  offset: SpecPart,
  isCrowded: boolean,
): SpecPart[] {
  const legend =
    axis === 'x'
      ? { title: null, symbolStrokeWidth: 0, ...(!isCrowded && { symbolFillColor: INK.quiet }) }
      : null;
  const color = isCrowded
    ? { field: 'group', type: 'nominal', scale: { domain: groups, range: COLOURS }, legend }
    : { field: 'colour', type: 'nominal', scale: null };
  const [size, strokeWidth, opacity] = isCrowded ? [9, 0.5, 0.45] : [28, 1, 1];
  const rule = { type: 'rule', opacity, ...offset };
  const range = { [axis]: along('low'), [`${axis}2`]: { field: 'high' }, color };
  const at = { [axis]: along('value'), color };
  const pointing = axis === 'x' ? { above: 'right', below: 'left' } : { above: 'up', below: 'down' };
  const shape = {
    field: 'group',
    type: 'nominal',
    scale: { domain: groups, range: ['circle', 'square'] },
    legend,
  };
  const hollow = { type: 'point', filled: false, fill: 'white', strokeWidth, size: 1.4 * size, ...offset };
  // Vega warns of a layer without rows, so each layer says which rows it needs.
  const layers: [has: (one: Estimate) => boolean, filter: string, mark: SpecPart, encoding: SpecPart][] = [
    [(one) => !one.is_open, '!datum.is_open', { ...rule, strokeWidth: 1.3 * strokeWidth }, range],
    [(one) => one.is_open, 'datum.is_open', { ...rule, ...DASHED, strokeWidth }, range],
    [(one) => !one.bound, '!datum.bound', { type: 'point', size, ...offset }, { ...at, shape }],
    ...(['above', 'below'] as const).map((bound): (typeof layers)[number] => [
      (one) => one.bound === bound,
      `datum.bound === '${bound}'`,
      { ...hollow, shape: `triangle-${pointing[bound]}` },
      at,
    ]),
  ];
  return layers.flatMap(([has, filter, mark, encoding]) =>
    estimates.some(has) ? { ...only(filter), mark, encoding } : [],
  );
}

export function boundsInRows(page: Page, chart: Bounds): TopLevelSpec {
  const { rows, values, room, texts } = inRows(page, chart.estimates, 64);
  return framed(page.width, chart.note + rows.note, {
    height: rows.height,
    ...besideLabels(room + 40),
    data: { values },
    encoding: { y: rows.channel('label', { grid: true }) },
    layer: [...marksOf(chart, 'x', { yOffset: { expr: 'datum.shift' } }, !rows.hasRoom), ...texts],
  });
}

/** With more names than this, the labels would cover the marks. */
const MAX_NAMED = 24;

/** A panel for each group. The marks are numbered, and the caption names them, since names would collide. */
export function boundsByDate({ width }: Page, chart: Bounds): TopLevelSpec {
  const estimates = chart.estimates.toSorted((a, b) => (a.date ?? '').localeCompare(b.date ?? ''));
  const names = [...new Set(estimates.map(({ name }) => name))];
  const dateOf = new Map(estimates.map(({ name, date }) => [name, date]));
  const values = estimates.map((one) => {
    const sameDay = names.filter((name) => dateOf.get(name) === one.date);
    const shift = (sameDay.indexOf(one.name) - (sameDay.length - 1) / 2) * Math.min(9, 30 / sameDay.length);
    return { ...one, number: names.indexOf(one.name) + 1, shift };
  });
  const columns = isNarrow(width) ? 1 : chart.groups.length;
  const room = Math.floor((width - 52 - 14 * (columns - 1)) / columns);
  const xOffset = { expr: 'datum.shift' };
  const isNamed = names.length <= MAX_NAMED;
  const numbers = {
    mark: { ...NUMBER_MARK, xOffset },
    encoding: { y: chart.along('value'), text: { field: 'number' } },
  };
  const height = isNarrow(width) ? 110 : 170;
  const dayOf = ({ date }: Estimate): number => Date.parse(date ?? '') / 864e5;
  const [first, last] = extent(estimates.map(dayOf));
  const span = last - first;
  const placed = chart.groups.flatMap((group) => {
    const own = values.filter((one) => one.group === group);
    const positions = own.map((one) => ({
      x: 20 + ((dayOf(one) - first) / span) * (room - 40) + one.shift,
      y:
        height *
        (1 -
          shareAlong(chart.along('value'), one.value, extent(own.flatMap(({ low, high }) => [low, high])))),
      number: one.number,
    }));
    const offsets = isNamed ? numberOffsets(positions) : [];
    return own.map((one, at) => ({ ...one, ...offsets[at] }));
  });
  const format = span > 1500 ? '%Y' : span > 150 ? '%b %Y' : '%-d %b %Y';
  const axis = {
    title: 'Release date',
    format,
    tickCount: 4,
    grid: false,
    labelOverlap: 'greedy',
    labelSeparation: 4,
  };
  const key = names.map((name, at) => `${at + 1}: ${name}.`).join(' ');
  return framed(
    width,
    `${chart.note} ${isNamed ? key : `All ${names.length} agents with a date are drawn, without names.`}`,
    {
      data: { values: placed },
      facet: { field: 'group', type: 'nominal', sort: chart.groups },
      columns,
      spacing: 14,
      spec: {
        width: room,
        height,
        encoding: { x: { field: 'date', type: 'temporal', scale: { type: 'utc', padding: 20 }, axis } },
        layer: [...marksOf(chart, 'y', { xOffset }, !isNamed), ...(isNamed ? [numbers] : [])],
      },
    },
  );
}
