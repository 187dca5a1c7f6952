// Writes and reads large tables as Parquet blobs. This uses an in-memory database, so jobs never open the index.
import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { type Columns, columnDefinitions } from '../core/columns.js';
import { withScratchFolder } from '../core/scratch.js';
import { checkedBlobPath, putBlob } from '../store/blobs.js';
import type { Workspace } from '../store/workspace.js';
import { appendRows } from './append.js';
import { sqlString, withDatabase } from './connection.js';

/**
 * Calls `work` with the SQL that reads one blob, after checking its hash. DuckDB reads a path with * ? or [ as a
 * pattern, in which a backslash cannot be escaped. So we give it a link from a temporary folder instead.
 */
export function withParquet<T>(
  workspace: Workspace,
  hash: string,
  work: (source: string) => Promise<T>,
): Promise<T> {
  const path = checkedBlobPath(workspace, hash);
  const read = (file: string): Promise<T> =>
    work(`read_parquet(${sqlString(file.replace(/[*?[]/g, '[$&]'))}, hive_partitioning = false)`);
  if (!/[*?[]/.test(path)) return read(path);
  return withScratchFolder((folder) => {
    symlinkSync(path, join(folder, hash));
    return read(join(folder, hash));
  });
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
    const result = await withParquet(workspace, hash, (source) => connection.run(`FROM ${source}`));
    return (await result.getRowObjectsJS()) as Row[];
  });
}
