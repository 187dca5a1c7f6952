// Fits a table into a given width, without making its text smaller or leaving out a value. Long names and headings
// get several lines. If that is not enough, the columns are divided among several parts.
import { sum } from '../../core/collections.js';
import type { Sheet } from '../../core/table.js';
import { wrapBy } from '../wrap.js';
import { typesettable, typesetWidth } from './latex-text.js';

/** The space between two columns, in points. */
export const GAP = 5;
/** The second line of a name starts this far to the right. */
export const INDENT = 4;
const LEAST_TEXT_WIDTH = 52;

interface Column {
  head: string;
  isNumeric: boolean;
  cells: string[];
  /** The width that it needs at least, and the width at which no cell needs a second line. */
  least: number;
  most: number;
}

/** Some of the columns, with all of the rows. Each heading and each cell is a list of lines. */
export interface Part {
  areNumeric: boolean[];
  heads: string[][];
  rows: Row[];
}

export interface Row {
  cells: string[][];
  /** A long name that stands above the later cells, and reaches from the column `from` to the end of the row. */
  above?: { from: number; lines: string[] };
}

const widest = (texts: string[]): number =>
  texts.reduce((most, text) => Math.max(most, typesetWidth(text)), 0);

function columnOf(head: string, isNumeric: boolean, given: string[], room: number): Column {
  // A hyphen is too short for a minus sign.
  const cells = given.map((cell) => typesettable(isNumeric ? cell.replace(/(?<![\w-])-(?=\d)/g, '−') : cell));
  const word = Math.min(LEAST_TEXT_WIDTH, widest(typesettable(head).split(/ |(?<=[_-])/)));
  const most = Math.max(word, widest(cells));
  const least = isNumeric && most < room / 2 ? most : Math.min(most, LEAST_TEXT_WIDTH);
  return { head: typesettable(head), isNumeric, cells, least, most };
}

const columnsOf = ({ columns, rows }: Sheet, room: number): Column[] =>
  columns.map(({ head, isNumeric }, at) =>
    columnOf(
      head,
      isNumeric,
      rows.map((row) => row[at] ?? ''),
      room,
    ),
  );

const total = (widths: number[]): number => sum(widths) + GAP * (widths.length - 1);
const leastOf = (columns: Column[]): number => total(columns.map(({ least }) => least));
const unbroken = ({ head, most }: Column): number => Math.max(most, typesetWidth(head));

/** The width of the table if nothing in it is broken into lines. */
export const naturalWidth = (sheet: Sheet): number => total(columnsOf(sheet, Infinity).map(unbroken));

/** Spare room goes first to the cells, and then to the headings. Those that lack least are served first. */
function widthsOf(columns: Column[], room: number): number[] {
  const widths = columns.map(({ least }) => least);
  for (const wanted of [columns.map(({ most }) => most), columns.map(unbroken)]) {
    const lack = (at: number): number => (wanted[at] as number) - (widths[at] as number);
    for (const [served, at] of [...widths.keys()].sort((a, b) => lack(a) - lack(b)).entries()) {
      const share = Math.max(0, room - total(widths)) / (widths.length - served);
      widths[at] = (widths[at] as number) + Math.min(lack(at), share);
    }
  }
  return widths;
}

function partOf(columns: Column[], room: number): Part {
  const widths = widthsOf(columns, room);
  const linesOf = (text: string, width = 0, indent = INDENT): string[] =>
    typesetWidth(text) <= width + 0.01
      ? [text]
      : wrapBy(text, (line) => typesetWidth(line) <= width + 0.01 - indent);
  const rows = (columns[0]?.cells ?? []).map((_, row) =>
    columns.map(({ cells }, at) => linesOf(cells[row] as string, widths[at])),
  );
  // A name in three or more short lines is hard to read.
  const from = columns.findIndex(({ isNumeric }) => !isNumeric);
  const isCramped = from < columns.length - 1 && rows.some((cells) => (cells[from]?.length ?? 0) > 2);
  return {
    areNumeric: columns.map(({ isNumeric }) => isNumeric),
    heads: columns.map(({ head }, at) => linesOf(head, widths[at], 0)),
    rows: rows.map((cells, row) => {
      if (!isCramped || cells[from]?.length === 1) return { cells };
      const lines = linesOf(columns[from]?.cells[row] as string, total(widths.slice(from)));
      return { cells: cells.with(from, []), above: { from, lines } };
    }),
  };
}

/** The columns that say which row is which, to repeat in every part. If they are too wide, the rows get numbers. */
function keysOf(columns: Column[], room: number): Column[] {
  const first = Math.max(
    0,
    columns.findIndex(({ isNumeric }) => !isNumeric),
  );
  const rows = [...(columns[0]?.cells ?? []).keys()];
  for (let end = first + 1; end <= columns.length; end++) {
    const keys = columns.slice(first, end);
    if (leastOf(keys) > room / 2 - GAP) break;
    if (new Set(rows.map((row) => keys.map(({ cells }) => cells[row]).join('\n'))).size === rows.length)
      return keys;
  }
  return [
    columnOf(
      'Row',
      true,
      rows.map((row) => String(row + 1)),
      room,
    ),
  ];
}

/** An interval or a standard error stays in the same part as its estimate, if there is room. */
function groupsOf(columns: Column[], fits: (columns: Column[]) => boolean): Column[][] {
  const joined = (units: Column[][], belongs: (unit: Column[]) => boolean): Column[][] => {
    const groups: Column[][] = [];
    for (const unit of units) {
      const last = groups.at(-1);
      if (last && belongs(unit) && fits([...last, ...unit])) last.push(...unit);
      else groups.push([...unit]);
    }
    return groups;
  };
  const estimates = joined(
    columns.map((column) => [column]),
    ([column]) => /^(95%|SE$|If errors)/.test(column?.head ?? ''),
  );
  return joined(estimates, () => true);
}

export function partsOf(sheet: Sheet, room: number): Part[] {
  const columns = columnsOf(sheet, room);
  if (leastOf(columns) <= room) return [partOf(columns, room)];
  const keys = keysOf(columns, room);
  const groups = groupsOf(
    columns.filter((column) => !keys.includes(column)),
    (own) => leastOf([...keys, ...own]) <= room,
  );
  return groups.map((own) =>
    partOf(
      [...keys, ...own].sort((a, b) => columns.indexOf(a) - columns.indexOf(b)),
      room,
    ),
  );
}
