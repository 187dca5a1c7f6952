import type { DuckDBConnection } from '@duckdb/node-api';
import { duckdb } from './duckdb.js';

export type Connection = DuckDBConnection;

/** Opens a database until `work` ends. The connection must be closed as well, or the file would stay locked. */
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
