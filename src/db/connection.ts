import { tmpdir } from 'node:os';
import { dirname } from 'node:path';
import type { DuckDBConnection } from '@duckdb/node-api';
import { scratchPath } from '../core/scratch.js';
import { duckdb } from './duckdb.js';

export type Connection = DuckDBConnection;

/** Opens a database until `work` ends. The connection must be closed as well, or the file would stay locked. */
export async function withDatabase<T>(
  path: string,
  options: Record<string, string>,
  work: (connection: Connection) => Promise<T>,
): Promise<T> {
  // DuckDB moves data that does not fit in memory to this folder. By default, all who open a file share one folder, and
  // overwrite each other's data.
  const temp_directory = await scratchPath(path === ':memory:' ? tmpdir() : dirname(path));
  const instance = await duckdb.DuckDBInstance.create(path, { temp_directory, ...options });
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
