// A grid of coloured cells, with numbers written in each cell.
import type { TopLevelSpec } from 'vega-lite';
import type { Page } from '../figure.js';
import { AS_LINES, labelsFor, widestLine } from '../text.js';
import { COLOURS, FONT_SIZE, INK } from '../theme.js';
import { signed, titleOf } from '../wording.js';
import { besideLabels, framed, gradientLegend, isNarrow, labelChannel } from './frame.js';
import { rowsFor } from './rows.js';

export interface MatrixCell {
  row: string;
  column: string;
  value: number;
  text: string;
  /** Smaller lines under the text. */
  detail?: string[];
  /** Draws an outline around the cell. */
  isMarked?: boolean;
}

export interface MatrixChart {
  cells: MatrixCell[];
  /** Rows are listed from the top, and columns from the left. */
  rows: string[];
  columns: string[];
  titles?: { rows: string; columns: string };
  /** With titles, the cells are tall and the labels narrow, unless this is set. */
  isDense?: boolean;
  /** If the domain starts below 0, the colour scale diverges around 0. */
  colour: { domain: [number, number]; title: string; format: string };
  note: string;
}

/** If a cell has no room for its text, it shows less: first without its details, and then only its colour. */
export function matrixChart(
  page: Page,
  { cells, rows, columns, titles, isDense = !titles, colour, note }: MatrixChart,
): TopLevelSpec {
  const { width } = page;
  const wanted = Math.max(...cells.map(({ detail = [] }) => detail.length));
  const layout = rowsFor(page, rows, {
    labelWidth: isNarrow(width) ? (isDense ? (titles ? 62 : 92) : 42) : 0.34 * width,
    content: 10 + 7.5 * wanted,
    padding: isDense ? 4 : 15,
    margin: titles ? 66 : 90,
  });
  const room = (width - widestLine(layout.labels.values()) - (titles ? 30 : 15)) / columns.length;
  const isSlanted = widestLine(titles ? columns.flatMap((name) => name.split(' ')) : columns) > room - 3;
  const columnLabels = labelsFor(columns, isSlanted ? 110 : room - 3, isSlanted ? 1 : 3);
  const widthAt = (texts: string[], size: number): number => (widestLine(texts) * size) / FONT_SIZE.label + 2;
  const texts = cells.map(({ text }) => text);
  const sizes = titles && layout.step > 12 ? [FONT_SIZE.title, 7, 6] : [7, 6, 5.5];
  const fontSize = layout.step < 8 ? undefined : sizes.find((size) => widthAt(texts, size) <= room);
  const hasDetails =
    fontSize &&
    layout.hasRoom &&
    widthAt(
      cells.flatMap(({ detail = [] }) => detail),
      6,
    ) <= room;
  const details = hasDetails ? wanted : 0;
  const hidden = fontSize
    ? details < wanted
      ? ' The cells are too small for more than their first number, so the rest is not written.'
      : ''
    : ' The cells are too small for numbers, so they show only their colour.';
  const [least, most] = colour.domain;
  const values = cells.map((cell) => ({
    ...cell,
    detail: cell.detail?.join('\n') ?? '',
    row_label: layout.labels.get(cell.row),
    column_label: columnLabels.get(cell.column),
    ink: Math.abs(cell.value) > (least < 0 ? 0.7 : 0.62) * most ? 'white' : INK.text,
  }));
  const ink = { field: 'ink', type: 'nominal', scale: null };
  const scale =
    least < 0 ? { scheme: 'blueorange' } : { range: ['#f4f8fc', '#7db8da', '#08407f'], interpolate: 'lab' };
  const gap = isDense ? 7.5 : 9;
  const detailLines = {
    mark: { type: 'text', dy: gap - (gap * details) / 2, fontSize: 6, lineBreak: '\n', lineHeight: 7.5 },
    encoding: { text: { field: 'detail' }, color: ink },
  };
  const outline = {
    transform: [{ filter: 'datum.isMarked' }],
    mark: { type: 'rect', filled: false, stroke: COLOURS[1], strokeWidth: 1.2 },
  };
  const numbers = {
    mark: { type: 'text', dy: (-gap * details) / 2, fontSize },
    encoding: { text: { field: 'text' }, color: ink },
  };
  return framed(width, `${note}${hidden}${layout.note}`, {
    height: layout.height,
    ...besideLabels(room * columns.length, Math.max(110, layout.height + 30)),
    data: { values },
    encoding: {
      x: labelChannel('column_label', columnLabels, {
        title: titles?.columns || null,
        ticks: false,
        domain: false,
        labelPadding: 4,
        ...AS_LINES,
        labelAngle: isSlanted ? (room < 12 ? -90 : -45) : 0,
      }),
      y: layout.channel('row_label', { title: titles?.rows || null, labelPadding: 4 }),
    },
    layer: [
      {
        mark: { type: 'rect', stroke: 'white', strokeWidth: fontSize ? 1 : 0.3 },
        encoding: {
          fill: {
            field: 'value',
            type: 'quantitative',
            scale: { domain: colour.domain, ...scale },
            legend: gradientLegend(colour.title, colour.format),
          },
        },
      },
      ...(fontSize ? [numbers] : []),
      ...(details ? [detailLines] : []),
      ...(cells.some(({ isMarked }) => isMarked) ? [outline] : []),
    ],
  });
}

/** How many metrics fit into a matrix of correlations. */
export const mostCorrelated = (width: number): number => Math.floor((width - 30) / 33);

export function correlationChart(
  page: Page,
  names: readonly string[],
  pairs: readonly { first: string; second: string; value: number }[],
  note: string,
): TopLevelSpec {
  const cells = pairs.map(({ first, second, ...cell }) => ({
    row: titleOf(first),
    column: titleOf(second),
    ...cell,
    text: signed(cell.value, 2).replace('0.', '.'),
  }));
  const rows = names.map(titleOf);
  const colour = { domain: [-1, 1] as [number, number], title: 'Correlation', format: 'd' };
  return matrixChart(page, { cells, rows, columns: rows, colour, note });
}
