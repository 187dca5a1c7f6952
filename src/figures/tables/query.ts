// The result of a user's query, as a table for a paper.
import { toJson } from '../../core/json.js';
import type { Sheet, Table, Value } from '../../core/table.js';
import { NONE } from './sheet.js';

const MAX_DECIMALS = 4;
const SIGNIFICANT_DIGITS = 3;

/** The same for a whole column, so that its decimal points line up. It is enough for the smallest number. */
function decimalsOf(numbers: number[]): number {
  let decimals = 0;
  for (const value of numbers) {
    const most = Math.min(
      MAX_DECIMALS,
      Math.max(1, SIGNIFICANT_DIGITS - 1 - Math.floor(Math.log10(Math.abs(value)))),
    );
    while (decimals < most && Number(value.toFixed(decimals)) !== value) decimals++;
  }
  return decimals;
}

function cellOf(value: Value | undefined, decimals: number): string {
  if (value === null || value === undefined) return NONE;
  if (typeof value !== 'number') return typeof value === 'object' ? toJson(value) : String(value);
  const rounded = value.toFixed(decimals);
  // Rounding must not turn a small number, such as a p-value, into 0 or into a single digit.
  const losesDigits = Math.abs(value) < 10 ** (1 - MAX_DECIMALS) && Number(rounded) !== value;
  return losesDigits ? value.toExponential(SIGNIFICANT_DIGITS - 1) : rounded;
}

export function querySheet({ columns, rows }: Table): Sheet {
  const layout = columns.map((head) => {
    const values = rows.map((row) => row[head]);
    return {
      head,
      isNumeric: values.some((value) => typeof value === 'number' || typeof value === 'bigint'),
      decimals: decimalsOf(values.filter((value) => typeof value === 'number')),
    };
  });
  return {
    title: '',
    columns: layout,
    rows: rows.map((row) => layout.map(({ head, decimals }) => cellOf(row[head], decimals))),
    notes: [],
  };
}
