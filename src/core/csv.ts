import { toJson } from './json.js';
import type { Table, Value } from './table.js';

/** A spreadsheet would treat text that starts like this as a formula, and run it. */
const FORMULA = /^(?:\s*[=+\-@]|[\t\r])/;

function cellOf(value: Value | undefined): string {
  if (value === null || value === undefined) return '';
  if (typeof value !== 'string' && typeof value !== 'object') return String(value);
  const text = typeof value === 'string' ? value : toJson(value);
  const inert = FORMULA.test(text) && !/^[+-]?(\d+(\.\d+)?|Infinity)$/.test(text) ? `'${text}` : text;
  // An empty string is quoted so that it differs from NULL.
  // Semicolons and tabs are quoted because some spreadsheets split cells on them.
  return /^$|[",;\t\r\n]/.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
}

export function toCsv({ columns, rows }: Table): string {
  const lines = [columns, ...rows.map((row) => columns.map((column) => row[column]))];
  return lines.map((cells) => `${cells.map(cellOf).join(',')}\n`).join('');
}
