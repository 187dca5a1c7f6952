// Reads and writes Parquet files that are exchanged with other tools, as plain rows.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { withScratchFolder } from '../core/scratch.js';
import type { Value } from '../core/table.js';
import { appendRows } from './append.js';
import { sqlString, withDatabase } from './connection.js';
import { rowsOf } from './read.js';

const MAX_ROWS = 2_000_000;
const MAX_UNPACKED_MB = 1000;

export function readUserParquet(bytes: Buffer): Promise<Record<string, Value>[]> {
  return withScratchFolder((folder) =>
    withDatabase(':memory:', {}, async (connection) => {
      const path = join(folder, 'input.parquet');
      writeFileSync(path, bytes);
      const source = `read_parquet(${sqlString(path)}, hive_partitioning = false)`;
      const measure = async (sql: string): Promise<number> =>
        (await rowsOf<{ size: number | null }>(connection, sql))[0]?.size ?? 0;
      try {
        if ((await measure(`SELECT count(*) AS size FROM ${source}`)) > MAX_ROWS)
          throw new Error(`it has more than the limit of ${MAX_ROWS} rows. Split it`);
        // With dictionary encoding, a file can expand to much more text than the sizes in its metadata suggest.
        if (
          (await measure(`SELECT sum(strlen(t::VARCHAR)) AS size FROM ${source} t`)) >
          MAX_UNPACKED_MB * 2 ** 20
        )
          throw new Error(`it unpacks to more than the limit of ${MAX_UNPACKED_MB} MB. Split it`);
        return await rowsOf(connection, `FROM ${source}`);
      } catch (error) {
        throw new Error((error as Error).message.split('\n')[0]?.replaceAll(` '${path}'`, ''));
      }
    }),
  );
}

/** `columns` holds the column definitions, written as in CREATE TABLE. */
export function writeUserParquet(path: string, columns: string, rows: readonly object[]): Promise<void> {
  return withDatabase(':memory:', {}, async (connection) => {
    await connection.run(`CREATE TABLE exported (${columns})`);
    await appendRows(connection, 'main', 'exported', rows);
    await connection.run(`COPY exported TO ${sqlString(path)} (FORMAT parquet, COMPRESSION zstd)`);
  });
}
