import { toJson } from './json.js';
import type { Table, Value } from './table.js';

/** A spreadsheet would run text that starts like this. */
const FORMULA = /^(?:\s*[=+\-@]|[\t\r])/;

function cellOf(value: Value | undefined): string {
  if (value === null || value === undefined) return '';
  if (typeof value !== 'string' && typeof value !== 'object') return String(value);
  const text = typeof value === 'string' ? value : toJson(value);
  const inert = FORMULA.test(text) && !/^[+-]?(\d+(\.\d+)?|Infinity)$/.test(text) ? `'${text}` : text;
  // Quotes tell an empty string from NULL. Some spreadsheets also split on semicolons and tabs.
  return /^$|[",;\t\r\n]/.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
}

export function toCsv({ columns, rows }: Table): string {
  const lines = [columns, ...rows.map((row) => columns.map((column) => row[column]))];
  return lines.map((cells) => `${cells.map(cellOf).join(',')}\n`).join('');
}
