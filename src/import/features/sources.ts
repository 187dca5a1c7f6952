// The table that `import features` reads, from a file or from a query.
import { toJson } from '../../core/json.js';
import type { Table, Value } from '../../core/table.js';
import { faultIn } from '../files/fault.js';
import type { InputFile } from '../files/input-file.js';
import { readJson } from '../files/json.js';
import { readDelimited } from '../tables/delimited.js';
import { gridOf } from '../tables/records.js';
import type { TypedGrid } from './columns.js';
import { hasKey } from './subjects.js';

/** Query results hold these three numbers as text. */
const NOT_FINITE = /^(NaN|-?Infinity)$/;

/** `name` stands for the table in messages. */
export function gridOfRows(name: string, { columns, rows }: Table): TypedGrid {
  const textOf = (value: Value = null): string =>
    typeof value === 'object' && value ? toJson(value) : String(value ?? '');
  const isText = (value: Value | undefined): boolean => typeof value === 'string' && !NOT_FINITE.test(value);
  return {
    file: name,
    header: columns,
    rows: rows.map((row) => columns.map((column) => textOf(row[column]))),
    lines: rows.map((_, at) => at + 1),
    hasDecimalPoint: true,
    textColumns: new Set(
      columns.flatMap((column, at) => (rows.some((row) => isText(row[column])) ? at : [])),
    ),
  };
}

export function gridOfFile({ path, kind, text, entries }: InputFile): TypedGrid {
  if (kind === 'zip') throw faultIn(path, 'it is a zip archive. Give a CSV, JSON Lines or Parquet file.');
  if (kind === 'text') return readDelimited(path, text, hasKey);
  if (kind === 'json') return gridOf(path, readJson(path, text, true));
  const rows = entries.map(({ value }) => value as Table['rows'][number]);
  // pandas stores an index that has no name in such a column.
  const columns = Object.keys(rows[0] ?? {}).filter((name) => !/^__index_level_\d+__$/.test(name));
  return gridOfRows(path, { columns, rows });
}
