// The values that a set is drawn on, other than the built-in metrics, which every set keeps anyway.
import { toJson } from '../../core/json.js';
import type { Value } from '../../core/table.js';
import type { Connection } from '../../db/connection.js';
import { ownColumnsOf, rowsOf } from '../../db/read.js';
import { columnsOf, SET_COLUMNS } from '../../schema/column-names.js';
import type { OwnColumn, OwnType } from '../../schema/own-column.js';
import type { Notice } from '../../study/notices.js';
import { type SelectedRows, type SetContents, valueIn } from './selection.js';

export interface FrozenColumn extends OwnColumn {
  /** As text, by the id of the function or problem. */
  values: Map<string, string | null>;
  notice?: Notice;
}

function typeOf(values: Value[]): OwnType {
  if (values.every(Number.isSafeInteger)) return 'BIGINT';
  if (values.every((value) => typeof value === 'number')) return 'DOUBLE';
  return values.every((value) => typeof value === 'boolean') ? 'BOOLEAN' : 'VARCHAR';
}

/**
 * These are the columns of --stratify, and the user's own columns that the query names. A set of problems also keeps the
 * columns that were frozen with those problems before.
 */
export async function frozenColumns(
  index: Connection,
  { holds, rows }: { holds: SetContents; rows: SelectedRows[] },
  sql: string,
  stratify: string[],
): Promise<FrozenColumn[]> {
  const own = await ownColumnsOf(
    index,
    'functions',
    ...(holds === 'problems' ? (['problems'] as const) : []),
  );
  const columnOf = (name: string, values: Value[], type = typeOf(values)): FrozenColumn => ({
    name,
    type,
    values: new Map(rows.map(({ id }, at) => [id, values[at] === null ? null : String(values[at])])),
  });
  const storedIn = (name: string): Value[] => rows.map(({ stored }) => stored[name] ?? null);
  const sources = new Set(rows.map(({ stored }) => stored.set_name));
  const earlier = own.length
    ? await rowsOf<{ set_name: string; name: string }>(index, 'FROM stored.frozen_columns')
    : [];
  const named = new Set([
    ...sql.toLowerCase().split(/[^\p{L}\p{N}_]+/u),
    ...stratify,
    ...earlier.flatMap(({ set_name, name }) => (sources.has(set_name) ? [name, `own_${name}`] : [])),
  ]);
  const kept = new Set([
    ...columnsOf(holds === 'functions' ? 'set_members' : 'problems'),
    ...own.map(({ name }) => name),
  ]);
  const computed = stratify.flatMap((column): FrozenColumn[] => {
    const values = rows.map((row) => valueIn(row, column));
    const isStored = Object.hasOwn(rows[0]?.stored ?? {}, column);
    const isSame = isStored && toJson(values) === toJson(storedIn(column));
    if (isSame && kept.has(column)) return [];
    const plain = column.replace(/[^\p{L}\p{N}_]+/gu, '_');
    if (!SET_COLUMNS.has(plain) && isSame === isStored) return [columnOf(plain, values)];
    const message = `The set keeps the query's column ${column} as own_${plain}, because the views have another column named ${plain}.`;
    return [{ ...columnOf(`own_${plain}`, values), notice: { kind: 'settings', message } }];
  });
  const drawnOn = own.filter(({ name }) => named.has(name) && !computed.some((other) => other.name === name));
  return [...drawnOn.map(({ name, type }) => columnOf(name, storedIn(name), type)), ...computed];
}
