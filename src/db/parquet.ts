// Writes and reads large tables as Parquet blobs. This uses an in-memory database, so jobs never open the index.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Columns, columnDefinitions } from '../core/columns.js';
import { withScratchFolder } from '../core/scratch.js';
import { blobPath, putBlob } from '../store/blobs.js';
import type { Workspace } from '../store/workspace.js';
import { appendRows } from './append.js';
import { sqlString, withDatabase } from './connection.js';

/** The SQL that reads one blob. DuckDB must not treat the workspace's path as a glob pattern or as Hive partitions. */
export function parquetSource(workspace: Workspace, hash: string): string {
  const path = blobPath(workspace, hash).replace(/[*?[]/g, '[$&]');
  return `read_parquet(${sqlString(path)}, hive_partitioning = false)`;
}

/** Stores each table as a blob, and returns their hashes by name. */
export function putTables<Name extends string>(
  workspace: Workspace,
  layout: Record<Name, Columns>,
  rows: Record<NoInfer<Name>, readonly object[]>,
): Promise<Record<string, string>> {
  return withScratchFolder((folder) =>
    withDatabase(':memory:', { threads: '1' }, async (connection) => {
      const hashes: Record<string, string> = {};
      for (const name of Object.keys(layout) as Name[]) {
        const file = join(folder, `${name}.parquet`);
        await connection.run(`CREATE TABLE ${name} (${columnDefinitions(layout[name])})`);
        await appendRows(connection, 'main', name, rows[name]);
        await connection.run(`COPY ${name} TO ${sqlString(file)} (FORMAT parquet, COMPRESSION zstd)`);
        hashes[name] = putBlob(workspace, readFileSync(file));
      }
      return hashes;
    }),
  );
}

export function readTable<Row>(
  workspace: Workspace,
  tables: Record<string, string>,
  name: string,
): Promise<Row[]> {
  const hash = tables[name];
  if (!hash) throw new Error(`The record has no table ${name}`);
  return withDatabase(':memory:', { threads: '1' }, async (connection) => {
    const result = await connection.run(`FROM ${parquetSource(workspace, hash)}`);
    return (await result.getRowObjectsJS()) as Row[];
  });
}
