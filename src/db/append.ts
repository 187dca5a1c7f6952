import type { DuckDBType, DuckDBValue } from '@duckdb/node-api';
import type { Connection } from './connection.js';
import { duckdb } from './duckdb.js';

const CHUNK_ROWS = 2048;
const MS_PER_DAY = 86_400_000;

function toValue(value: unknown, type: DuckDBType | undefined): DuckDBValue {
  if (typeof value === 'number' && type?.typeId === duckdb.DuckDBTypeId.BIGINT) return BigInt(value);
  if (typeof value === 'string' && type?.typeId === duckdb.DuckDBTypeId.DATE)
    return duckdb.dateValue(Date.parse(value) / MS_PER_DAY);
  // Query results hold an infinite number as text.
  if (typeof value === 'string' && type?.typeId === duckdb.DuckDBTypeId.DOUBLE) return Number(value);
  if (Array.isArray(value)) return duckdb.listValue(value as number[]);
  return (value ?? null) as DuckDBValue;
}

/** Appends objects to a table, by column name. Other fields are ignored, and missing ones become NULL. */
export async function appendRows(
  connection: Connection,
  schema: string,
  table: string,
  rows: readonly object[],
): Promise<void> {
  if (rows.length === 0) return;
  const shape = await connection.run(`FROM ${schema}.${table} LIMIT 0`);
  const names = shape.columnNames();
  const types = shape.columnTypes();
  const appender = await connection.createAppender(table, schema);
  for (let start = 0; start < rows.length; start += CHUNK_ROWS) {
    // Lets timers run during a long table, such as those that renew a worker's leases.
    if (start > 0) await new Promise(setImmediate);
    const slice = rows.slice(start, start + CHUNK_ROWS) as Record<string, unknown>[];
    const chunk = duckdb.DuckDBDataChunk.create(types, slice.length);
    chunk.setColumns(names.map((name, at) => slice.map((row) => toValue(row[name], types[at]))));
    appender.appendDataChunk(chunk);
  }
  appender.closeSync();
}
