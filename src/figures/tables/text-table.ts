import CliTable from 'cli-table3';
import { toJson } from '../../core/json.js';
import { printable } from '../../core/printable.js';
import type { Table, Value } from '../../core/table.js';

/** Laying out a table takes time that grows with the square of its rows, and nobody reads more. */
const MAX_ROWS = 500;

const NO_BORDERS = Object.fromEntries(
  'top top-mid top-left top-right bottom bottom-mid bottom-left bottom-right left left-mid mid mid-mid right right-mid'
    .split(' ')
    .map((part) => [part, '']),
);

function cellOf(value: Value | undefined): string {
  if (value === null || value === undefined) return 'NULL';
  if (typeof value === 'number' && !Number.isInteger(value)) {
    return String(Number(Math.abs(value) < 1 ? value.toPrecision(4) : value.toFixed(3)));
  }
  return printable(typeof value === 'object' ? toJson(value) : String(value));
}

/**
 * A table for people to read. Fractions are rounded, and a long table is cut short. Numeric columns and the columns in
 * `setRight` are aligned right.
 */
export function toTextTable({ columns, rows }: Table, setRight: string[] = []): string {
  const shown = rows.slice(0, MAX_ROWS);
  const isNumeric = (column: string): boolean =>
    setRight.includes(column) || shown.some((row) => typeof row[column] === 'number');
  const table = new CliTable({
    head: columns.map(printable),
    colAligns: columns.map((column) => (isNumeric(column) ? 'right' : 'left')),
    chars: { ...NO_BORDERS, middle: '  ' },
    style: { head: [], border: [], 'padding-left': 0, 'padding-right': 0 },
  });
  table.push(...shown.map((row) => columns.map((column) => cellOf(row[column]))));
  const more = rows.length - shown.length;
  const note = more
    ? `... and ${more} more rows. Use --format csv or --format json to get all rows.\n`
    : rows.length
      ? ''
      : '(no rows)\n';
  return `${table.toString().replace(/ +$/gm, '')}\n${note}`;
}
