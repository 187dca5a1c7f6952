// Reads the columns of a table of features, and decides the type of each.

import { snakeCase } from '../../core/snake-case.js';
import type { OwnColumn, OwnType } from '../../schema/own-column.js';
import { faultIn } from '../files/fault.js';
import { faultAt, type Grid, isBlank } from '../tables/grid.js';
import { type DecimalMark, NumberReader } from '../tables/numbers.js';

/** A table whose source may know that some columns hold text, even if that text looks like numbers. */
export type TypedGrid = Grid & { textColumns?: ReadonlySet<number> };

export interface ReadColumn extends OwnColumn {
  /** One for each row, as text that DuckDB can cast to the type. */
  values: (string | null)[];
  /** Says why a column that is mostly numbers or dates became text. */
  note?: string;
}

const BOOLEANS: [string, RegExp][] = [
  ['true', /^(true|wahr|vrai|verdadero|verdadeiro|vero|waar)$/i],
  ['false', /^(false|falsch|faux|falso|onwaar)$/i],
];
const DATE = /^(\d{4})([-/.])(\d\d?)\2(\d\d?)(?:[T ]00:00(?::00(?:\.0+)?)?(?:Z|\+00(?::?00)?)?)?$/;
/** Such as 22/05/2025, 2025-05-22 10:30, 22 May 2025 or May 22, 2025. */
const LIKE_A_DATE =
  /^(\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?\/\d\d?\/\d\d|(\d\d?[-/.]\d\d?[-/.]|\d\d?\.?[- ]\p{L}{3,}\.?[- ]|\p{L}{3,}\.? \d\d?, )\d{4})($|[T ])/u;
/** In a column of text, "none" and "-" are labels. */
const MISSING_TEXT = /^(|NA|N\/A|#N\/A|<NA>|NaN|nan|NULL)$/;
/** A model called 3.10 is not the number 3.1. */
const ALWAYS_TEXT = ['model', 'scaffold'];

/** SQL ignores case, so a header that is already a name in SQL only needs to be in lower case. */
export const columnName = (header: string): string =>
  /^[a-z_]\w*$/i.test(header) ? header.toLowerCase() : snakeCase(header);

function dateOf(cell: string): string | undefined {
  const [, year, , month = '', day = ''] = DATE.exec(cell) ?? [];
  const text = `${year}-${month.padStart(2, '0')}-${day.padStart(2, '0')}`;
  return new Date(text).toJSON()?.startsWith(text) ? text : undefined;
}

/** `columns` are positions in the grid. `alsoText` names further columns that are never numbers. */
export function readColumns(
  grid: TypedGrid,
  columns: number[],
  decimal?: DecimalMark,
  alsoText: string[] = [],
): ReadColumn[] {
  const cellsOf = (at: number): string[] => grid.rows.map((row) => row[at] as string);
  const mayBeNumbers = columns.filter(
    (at) =>
      !grid.textColumns?.has(at) &&
      ![...ALWAYS_TEXT, ...alsoText].includes(columnName(grid.header[at] as string)),
  );
  const numbers = new NumberReader(grid, mayBeNumbers, decimal);
  return columns.map((at): ReadColumn => {
    const [name, cells] = [columnName(grid.header[at] as string), cellsOf(at)];
    const readAs = (read: (cell: string, row: number) => string | undefined): (string | null | undefined)[] =>
      cells.map((cell, row) => (isBlank(cell) ? null : read(cell, row)));
    const typed = (type: OwnType, values: (string | null | undefined)[]): ReadColumn | undefined =>
      values.includes(undefined) ? undefined : { name, type, values: values as ReadColumn['values'] };
    const whyText = (row: number, advice: string): string =>
      `The column ${name} is stored as text, because it is ${JSON.stringify(cells[row]?.slice(0, 60))} in row ${row + 1}. ${advice} and import it again.`;
    const dates = readAs(dateOf);
    if (name === 'released_on' && dates.includes(undefined)) {
      const row = dates.indexOf(undefined);
      throw faultAt(
        grid,
        row,
        `released_on is ${JSON.stringify(cells[row]?.slice(0, 60))}, and must be a date with the year first, such as 2025-05-22.`,
      );
    }
    const hasValues = dates.some((value) => value !== null);
    const known =
      (hasValues || name === 'released_on' ? typed('DATE', dates) : undefined) ??
      (hasValues
        ? typed(
            'BOOLEAN',
            readAs((cell) => BOOLEANS.find(([, words]) => words.test(cell))?.[0]),
          )
        : undefined);
    if (known) return known;
    const isMissing = (cell: string): boolean => (grid.textColumns ? cell === '' : MISSING_TEXT.test(cell));
    const text: ReadColumn = {
      name,
      type: 'VARCHAR',
      values: cells.map((cell) => (isMissing(cell) ? null : cell)),
    };
    // Text is compared letter by letter, so a filter on such dates would be wrong, with no error.
    if (
      cells.filter((cell) => LIKE_A_DATE.test(cell)).length * 2 >
      dates.filter((one) => one !== null).length
    ) {
      const advice = 'If it should hold dates, write them like 2025-05-22, with no time of day,';
      return { ...text, note: whyText(dates.indexOf(undefined), advice) };
    }
    if (!mayBeNumbers.includes(at)) return text;
    // A number would lose the zeros of a code such as 007, and the last digits of a very long id.
    const read = readAs((cell, row) => {
      if (/^[+-]?inf(inity)?$/i.test(cell)) return cell;
      return /^0\d|^\d{17,}$/.test(cell) ? undefined : numbers.read(row, at)?.toString();
    });
    const isWhole = read.every((value) => value === null || Number.isSafeInteger(Number(value)));
    const others = read.filter((value) => value === undefined).length;
    if (others === 0 || others >= read.filter(Boolean).length)
      return typed(isWhole ? 'BIGINT' : 'DOUBLE', read) ?? text;
    return {
      ...text,
      note: whyText(read.indexOf(undefined), 'If it should hold numbers, correct that value'),
    };
  });
}

export function checkDistinct(grid: Grid, columns: number[]): void {
  const names = columns.map((at) => columnName(grid.header[at] as string));
  const twice = names.find((name, at) => names.indexOf(name) < at);
  if (twice) throw faultIn(grid.file, `two columns are named "${twice}". Rename one.`);
}
