import type { DuckDBValue } from '@duckdb/node-api';
import type { OwnColumn, OwnSubject } from '../schema/own-column.js';
import type { Workspace } from '../store/workspace.js';
import { type Connection, sqlString, withDatabase } from './connection.js';
import { EMPTY_INDEX } from './schema.js';
import { syncIndex } from './sync.js';
import { toPlainValue } from './values.js';

/**
 * Updates the index, then calls `work` with a read-only connection. If the workspace does not exist, the connection has
 * the schema and no rows.
 */
export async function withIndex<T>(
  workspace: Workspace,
  work: (index: Connection) => Promise<T>,
): Promise<T> {
  if (!workspace.exists()) return withDatabase(EMPTY_INDEX, { access_mode: 'READ_ONLY' }, work);
  let opened = false;
  const read = (): Promise<T> =>
    withDatabase(workspace.database, { access_mode: 'READ_ONLY' }, (connection) => {
      opened = true;
      return work(connection);
    });
  await syncIndex(workspace);
  try {
    return await read();
  } catch (error) {
    if (opened) throw error;
    // The file is damaged, or a notebook has opened it for writing. Rebuilding the file fixes both cases.
    await syncIndex(workspace, { rebuild: true });
    return read();
  }
}

/** Runs one of our own queries. */
export async function rowsOf<Row>(
  index: Connection,
  sql: string,
  params?: Record<string, DuckDBValue>,
): Promise<Row[]> {
  const result = await index.run(sql, params);
  return (await result.convertRowObjects(toPlainValue)) as Row[];
}

/** The user's own columns that describe these subjects. */
export const ownColumnsOf = (index: Connection, ...subjects: OwnSubject[]): Promise<OwnColumn[]> =>
  rowsOf(
    index,
    `SELECT name, type FROM own_columns WHERE subject IN (${subjects.map(sqlString).join(', ')})`,
  );

export function readRows<Row>(
  workspace: Workspace,
  sql: string,
  params?: Record<string, DuckDBValue>,
): Promise<Row[]> {
  return withIndex(workspace, (index) => rowsOf<Row>(index, sql, params));
}

/**
 * Runs one of our own queries whose columns are all DOUBLE, and returns one array per column. NULL becomes NaN. This is
 * much faster than `rowsOf` for a million rows.
 */
export async function numbersOf(index: Connection, sql: string): Promise<Float64Array[]> {
  const result = await index.run(sql);
  const columns = Array.from({ length: result.columnCount }, () => new Float64Array(result.rowCount));
  for (let at = 0, start = 0; at < result.chunkCount; at++) {
    const chunk = result.getChunk(at);
    const rows = chunk.rowCount;
    columns.forEach((column, number) => {
      const vector = chunk.getColumnVector(number);
      for (let row = 0; row < rows; row++)
        column[start + row] = (vector.getItem(row) as number | null) ?? Number.NaN;
    });
    start += rows;
  }
  return columns;
}
