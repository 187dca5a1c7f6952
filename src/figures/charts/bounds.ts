// Estimates that may be only bounds, in a row for each name or against a date. A bound is a hollow triangle that
// points to where the value lies, and an interval that leaves the observed range is dashed.
import type { TopLevelSpec } from 'vega-lite';
import { AS_LINES, CENTRED_LINES, labelsFor, mostLines } from '../text.js';
import { DASHED, FONT_SIZE, INK } from '../theme.js';
import { framed, isNarrow, labelChannel, type SpecPart } from './frame.js';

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

const color = { field: 'colour', type: 'nominal', scale: null };
const only = (filter: string): SpecPart => ({ transform: [{ filter }] });

function marksOf({ estimates, groups, along }: Bounds, axis: 'x' | 'y', offset: SpecPart): SpecPart[] {
  const range = { [axis]: along('low'), [`${axis}2`]: { field: 'high' }, color };
  const at = { [axis]: along('value'), color };
  const pointing = axis === 'x' ? { above: 'right', below: 'left' } : { above: 'up', below: 'down' };
  const shape = {
    field: 'group',
    type: 'nominal',
    scale: { domain: groups, range: ['circle', 'square'] },
    legend: axis === 'x' ? { title: null, symbolFillColor: INK.quiet } : null,
  };
  const hollow = { type: 'point', filled: false, fill: 'white', strokeWidth: 1, size: 40, ...offset };
  // Vega warns of a layer without rows, so each layer says which rows it needs.
  const layers: [has: (one: Estimate) => boolean, filter: string, mark: SpecPart, encoding: SpecPart][] = [
    [(one) => !one.is_open, '!datum.is_open', { type: 'rule', strokeWidth: 1.3, ...offset }, range],
    [(one) => one.is_open, 'datum.is_open', { type: 'rule', ...DASHED, strokeWidth: 1, ...offset }, range],
    [(one) => !one.bound, '!datum.bound', { type: 'point', size: 28, ...offset }, { ...at, shape }],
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

export function boundsInRows(width: number, chart: Bounds): TopLevelSpec {
  const { estimates, groups, note } = chart;
  const names = estimates.map(({ name }) => name);
  const labels = labelsFor(names, isNarrow(width) ? 70 : 190, isNarrow(width) ? 3 : 2);
  const values = estimates.map((one) => ({
    ...one,
    label: labels.get(one.name),
    shift: (groups.indexOf(one.group) - (groups.length - 1) / 2) * 8.5,
  }));
  const yOffset = { expr: 'datum.shift' };
  const axis = { title: null, ticks: false, domain: false, labelPadding: 7, ...AS_LINES, ...CENTRED_LINES };
  const text = { type: 'text', align: 'left', x: 'width', dx: 7, fontSize: FONT_SIZE.note, color: INK.quiet };
  return framed(width, note, {
    height: labels.size * (Math.max(8 * mostLines(labels.values()), 8.5 * groups.length) + 7),
    data: { values },
    encoding: { y: labelChannel('label', labels, axis) },
    layer: [
      ...marksOf(chart, 'x', { yOffset }),
      { mark: { ...text, yOffset }, encoding: { text: { field: 'text' } } },
    ],
  });
}

/** With more names than this, the labels would cover the marks. */
const MAX_NAMED = 24;

/** A panel for each group. The marks are numbered, and the note names them, since names would collide. */
export function boundsByDate(width: number, chart: Bounds): TopLevelSpec {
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
    mark: { type: 'text', align: 'left', dx: 4, dy: -4, fontSize: 6, xOffset },
    encoding: { y: chart.along('value'), text: { field: 'number' } },
  };
  const days = estimates.map(({ date }) => Date.parse(date ?? '') / 864e5);
  const span = (days.at(-1) ?? 0) - (days[0] ?? 0);
  const format = span > 1500 ? '%Y' : span > 150 ? '%b %Y' : '%-d %b %Y';
  const axis = {
    title: 'Release date',
    format,
    tickCount: 4,
    grid: false,
    labelOverlap: 'greedy',
    labelSeparation: 4,
  };
  const key = names.map((name, at) => `${at + 1}:\u00a0${name}.`).join(' ');
  return framed(width, `${isNamed ? key : ''} ${chart.note}`.trim(), {
    data: { values },
    facet: { field: 'group', type: 'nominal', sort: chart.groups },
    columns,
    spacing: 14,
    spec: {
      width: room,
      height: isNarrow(width) ? 110 : 170,
      encoding: { x: { field: 'date', type: 'temporal', scale: { type: 'utc', padding: 20 }, axis } },
      layer: [...marksOf(chart, 'y', { xOffset }), ...(isNamed ? [numbers] : [])],
    },
  });
}
