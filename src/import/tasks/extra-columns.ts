// Keeps the other columns of a file of tasks as the user's own columns. No model uses them unless the user names them.
import { basename } from 'node:path';
import { sum } from '../../core/collections.js';
import { snakeCase } from '../../core/snake-case.js';
import type { Table } from '../../core/table.js';
import { someNames } from '../../core/wording.js';
import { readRows } from '../../db/read.js';
import type { Stage } from '../../pipeline/stage.js';
import { BUILT_IN_COLUMNS } from '../../schema/column-names.js';
import { commonType } from '../../schema/own-column.js';
import { withLock } from '../../store/lock.js';
import { revisionsOf } from '../../store/revisions.js';
import { checkDistinct, type ReadColumn, readColumns, type TypedGrid } from '../features/columns.js';
import { MOST_COLUMNS, MOST_VALUES } from '../features/feature-table.js';
import { storeColumns } from '../features/import-features.js';
import { gridOfRows } from '../features/sources.js';
import { faultIn } from '../files/fault.js';
import type { InputFile } from '../files/input-file.js';
import { faultAt, type Grid, isUnnamed } from '../tables/grid.js';
import type { DecimalMark } from '../tables/numbers.js';
import { READ_FIELDS } from './instances.js';

export interface ExtraColumns {
  path: string;
  ids: string[];
  columns: ReadColumn[];
  notes: string[];
}

/** An own column is repeated on every row of `results`, so long texts such as scripts would fill the memory. */
const MAX_MEAN_LENGTH = 500;

/** Only Parquet says which columns are text. JSON often holds numbers in quotes. */
export function gridOfRecords({ path, kind, entries }: InputFile): TypedGrid {
  const rows = entries.map(({ value }) => value as Table['rows'][number]);
  const columns = [...new Set(rows.flatMap(Object.keys))].filter(
    (name) => !/^__index_level_\d+__$/.test(name),
  );
  const { textColumns, ...grid } = gridOfRows(path, { columns, rows });
  return {
    ...grid,
    ...(kind === 'parquet' && textColumns && { textColumns }),
    lines: entries.map(({ line }) => line),
  };
}

/** `ids` has the id of the task in each row. */
export function readExtraColumns(grid: Grid, ids: string[], decimal?: DecimalMark): ExtraColumns {
  const headerAt = (at: number): string => grid.header[at] as string;
  const lengthOf = (at: number): number => sum(grid.rows.map((row) => (row[at] as string).length));
  const others = [...grid.header.keys()].filter(
    (at) => !isUnnamed(headerAt(at)) && !READ_FIELDS.includes(snakeCase(headerAt(at))) && lengthOf(at) > 0,
  );
  const long = others.filter((at) => lengthOf(at) > MAX_MEAN_LENGTH * ids.length);
  const kept = others.filter((at) => !long.includes(at));
  if (kept.length > MOST_COLUMNS || kept.length * ids.length > MOST_VALUES)
    throw faultIn(
      grid.file,
      `its other columns are past the limit of ${MOST_COLUMNS} columns or ${MOST_VALUES} values. Remove some of them.`,
    );
  checkDistinct(grid, kept);
  const read = readColumns(grid, kept, decimal, ['version']);
  const firstRows = new Map<string, number>();
  for (const [row, id] of ids.entries()) {
    const first = firstRows.get(id) ?? row;
    firstRows.set(id, first);
    const differing = read.find(({ values }) => values[first] !== values[row]);
    if (differing)
      throw faultAt(
        grid,
        row,
        `this row and line ${grid.lines[first]} give different values of ${differing.name} for ${id}. Keep one of them.`,
      );
  }
  const rows = [...firstRows.values()];
  return {
    path: grid.file,
    ids: [...firstRows.keys()],
    columns: read.map((column) => ({ ...column, values: rows.map((row) => column.values[row] ?? null) })),
    notes: [
      ...(long.length
        ? [`These columns hold long texts, and are not kept: ${someNames(long.map(headerAt))}.`]
        : []),
      ...read.flatMap(({ note }) => note ?? []),
    ],
  };
}

/** Returns the notes for the user. A column gets the prefix own_ if its name is taken. */
export async function storeExtraColumns(
  { workspace, signal }: Stage,
  extra: ExtraColumns,
): Promise<string[]> {
  const { path, ids, columns, notes } = extra;
  if (columns.length === 0) return notes;
  const ofResults = await readRows<{ name: string }>(workspace, 'SELECT name FROM stored.extra_columns');
  const store = async (): Promise<string[]> => {
    const stored = revisionsOf(workspace, 'feature_import');
    const taken = new Set([...BUILT_IN_COLUMNS, ...ofResults.map(({ name }) => name)]);
    const named = columns.map(({ name: given, type, values }) => {
      const fits = (name: string): boolean => {
        const holder = stored.find((one) => one.name === name);
        if (name !== given && columns.some((other) => other.name === name)) return false;
        if (!holder || BUILT_IN_COLUMNS.has(name)) return !taken.has(name);
        return holder.subject === 'problems' && commonType(holder.type, type) !== undefined;
      };
      let name = given;
      while (!fits(name)) name = `own_${name}`;
      taken.add(name);
      return {
        given,
        name,
        type,
        values: ids.map((subject_id, at) => ({ subject_id, value: values[at] ?? null })),
      };
    });
    const table = {
      subject: 'problems' as const,
      rows: ids.length,
      unmatched: [],
      ambiguous: [],
      notices: [],
    };
    await storeColumns(workspace, [{ ...table, columns: named, source: path, origin: basename(path) }]);
    return named.map(({ given, name }) => (name === given ? name : `${name} (the file's ${given})`));
  };
  const names = await withLock(workspace, 'import', store, signal);
  return [
    `These columns are kept for SQL, and calibrate uses them only if --features names them: ${names.join(', ')}.`,
    ...notes,
  ];
}
