import { printable } from '../../core/printable.js';
import type { Sheet } from '../../core/table.js';
import { toTextTable } from './text-table.js';

export function toText({ title, columns, rows, notes }: Sheet): string {
  // Headings may repeat, but the table's keys must be unique, so a repeated heading gets trailing spaces.
  const heads = columns.map(
    ({ head }, at) => head + ' '.repeat(columns.slice(0, at).filter((other) => other.head === head).length),
  );
  const table = {
    columns: heads,
    rows: rows.map((cells) => Object.fromEntries(cells.map((cell, at) => [heads[at], cell]))),
  };
  const body = rows.length
    ? toTextTable(
        table,
        heads.filter((_, at) => columns[at]?.isNumeric),
      )
    : '';
  return `${printable(title)}\n${body}${notes.map((note) => `${printable(note)}\n`).join('')}`;
}
