import type { Sheet } from '../../core/table.js';
import { counted } from '../../core/wording.js';
import { extent } from '../../stats/moments.js';
/**
 * A column's heading and a function that fills its cells. A heading that starts with ">" is aligned right, for numbers.
 */
export type SheetColumn<Row> = [head: string, cell: (row: Row) => string] | false;

export function sheetOf<Row>(
  title: string,
  rows: readonly Row[],
  given: SheetColumn<Row>[],
  notes: string[] = [],
): Sheet {
  const columns = given.filter((column) => column !== false);
  return {
    title,
    columns: columns.map(([head]) => ({ head: head.replace(/^>/, ''), isNumeric: head.startsWith('>') })),
    rows: rows.map((row) => columns.map(([, cell]) => cell(row))),
    notes,
  };
}

export const NONE = '–';

/** Rounding must not show a very small share as 0%, or a share just below 1 as 100%. */
export function percent(share: number | null): string {
  if (share === null) return NONE;
  if (share > 0 && share < 0.0005) return '<0.1%';
  return share < 1 && share >= 0.9995 ? '>99.9%' : `${(100 * share).toFixed(1)}%`;
}

export const fixed = (value: number | null, digits = 2): string =>
  value === null ? NONE : value.toFixed(digits).replace(/^-(?=[0.]+$)/, '');
export const whole = (value: number | null): string => value?.toLocaleString('en-US') ?? NONE;
export const significant = (value: number | null): string =>
  value === null ? NONE : String(Number(value.toPrecision(3)));
/** Three significant digits, but the whole part of a number is never rounded. */
export const shortNumber = (value: number | null): string =>
  value !== null && Math.abs(value) >= 100 ? whole(Math.round(value)) : significant(value);
export const pValue = (p: number | null): string => (p !== null && p < 0.0001 ? '<0.0001' : fixed(p, 4));

export const span = (
  low: number | null,
  high: number | null,
  shown: (value: number) => string = percent,
): string => (low === null || high === null ? NONE : `${shown(low)} to ${shown(high)}`);

/** "30 problems", or "12 to 30 problems". */
export function countRange(sizes: readonly number[], noun: string, plural?: string): string {
  const [least, most] = extent(sizes);
  return `${least === most ? '' : `${whole(least)} to `}${counted(most, noun, plural)}`;
}

export const problemRange = (sizes: readonly number[]): string => countRange(sizes, 'problem');

export const sentence = (text: string): string => `${text.charAt(0).toUpperCase()}${text.slice(1)}.`;

/** Each distinct reason why a cell is empty, once. */
export function reasonsIn(rows: readonly { reason: string | null }[]): string[] {
  return [...new Set(rows.flatMap(({ reason }) => (reason === null ? [] : [`${NONE}: ${reason}.`])))];
}
