// A grid of coloured cells, with numbers written in each cell.
import type { TopLevelSpec } from 'vega-lite';
import { AS_LINES, CENTRED_LINES, labelsFor, mostLines, widestLine, wrap } from '../text.js';
import { COLOURS, FONT_SIZE, INK } from '../theme.js';
import { signed, titleOf } from '../wording.js';
import { framed, gradientLegend, isNarrow, labelChannel, type SpecPart } from './frame.js';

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

export function matrixChart(
  width: number,
  { cells, rows, columns, titles, isDense = !titles, colour, note }: MatrixChart,
): TopLevelSpec {
  const rowLabels = labelsFor(
    rows,
    isNarrow(width) ? (isDense ? (titles ? 62 : 80) : 38) : 170,
    isNarrow(width) ? 3 : 2,
  );
  const room = (width - widestLine(rowLabels.values()) - (titles ? 30 : 15)) / columns.length;
  const isSlanted = !titles && widestLine(columns) > room - 4;
  const columnLabels = labelsFor(columns, isSlanted ? 110 : room - 4, isSlanted ? 1 : 2);
  const details = Math.max(...cells.map(({ detail = [] }) => detail.length));
  const step = Math.max(mostLines(rowLabels.values()) * 8 + 3, isDense ? 15 + 7 * details : 40);
  const [least, most] = colour.domain;
  const values = cells.map((cell) => ({
    ...cell,
    detail: cell.detail?.join('\n') ?? '',
    row_label: rowLabels.get(cell.row),
    column_label: columnLabels.get(cell.column),
    ink: Math.abs(cell.value) > (least < 0 ? 0.7 : 0.62) * most ? 'white' : INK.text,
  }));
  const axis = (title: string | string[] | undefined): SpecPart => ({
    title: title || null,
    ticks: false,
    domain: false,
    labelPadding: 4,
    ...AS_LINES,
  });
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
  return framed(width, note, {
    height: step * rows.length,
    data: { values },
    encoding: {
      x: labelChannel('column_label', columnLabels, {
        ...axis(titles?.columns),
        labelAngle: isSlanted ? -45 : 0,
      }),
      y: labelChannel('row_label', rowLabels, {
        ...axis(titles?.rows && wrap(titles.rows, Math.max(110, step * rows.length + 30), FONT_SIZE.title)),
        ...CENTRED_LINES,
      }),
    },
    layer: [
      {
        mark: { type: 'rect', stroke: 'white', strokeWidth: 1 },
        encoding: {
          fill: {
            field: 'value',
            type: 'quantitative',
            scale: { domain: colour.domain, ...scale },
            legend: gradientLegend(colour.title, colour.format),
          },
        },
      },
      {
        mark: {
          type: 'text',
          dy: (-gap * details) / 2,
          fontSize: titles ? FONT_SIZE.title : Math.min(FONT_SIZE.label, room / 2.9),
        },
        encoding: { text: { field: 'text' }, color: ink },
      },
      ...(details ? [detailLines] : []),
      ...(cells.some(({ isMarked }) => isMarked) ? [outline] : []),
    ],
  });
}

export function correlationChart(
  width: number,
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
  return matrixChart(width, { cells, rows, columns: rows, colour, note });
}
