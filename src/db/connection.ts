import type { DuckDBConnection } from '@duckdb/node-api';
import { duckdb } from './duckdb.js';

export type Connection = DuckDBConnection;

/** Opens a database for the length of `work`. The connection is closed too, or the file stays locked. */
export async function withDatabase<T>(
  path: string,
  options: Record<string, string>,
  work: (connection: Connection) => Promise<T>,
): Promise<T> {
  const instance = await duckdb.DuckDBInstance.create(path, options);
  const connection = await instance.connect();
  try {
    return await work(connection);
  } finally {
    connection.closeSync();
    instance.closeSync();
  }
}

export function sqlString(text: string): string {
  return `'${text.replaceAll("'", "''")}'`;
}

export function sqlName(name: string): string {
  return `"${name.replaceAll('"', '""')}"`;
}
