// A connection for SQL that comes from a web page.
import type { Connection } from '../connection.js';
import { duckdb } from '../duckdb.js';
import { EMPTY_INDEX } from '../schema.js';

/** Without a temporary folder, DuckDB cannot move data to disk. A query over the memory limit fails instead. */
export const withinMemory = (megabytes: number): Record<string, string> => ({
  memory_limit: `${megabytes}MiB`,
  temp_directory: '',
});

const NO_EXTRAS = {
  autoinstall_known_extensions: 'false',
  autoload_known_extensions: 'false',
  allow_persistent_secrets: 'false',
};

// Turning off external access still lets a query read the database file and its log. `disabled_filesystems` blocks
// those files too.
const LOCK_DOWN = `
  SET errors_as_json = true;
  SET enable_external_access = false;
  SET disabled_filesystems = 'LocalFileSystem';
  SET lock_configuration = true`;

export interface LockedIndex {
  connection: Connection;
  close(): void;
}

/** `database` is null if the workspace does not exist. The connection then has the schema and no rows. */
export async function openLockedIndex(database: string | null, megabytes: number): Promise<LockedIndex> {
  const options = { ...withinMemory(megabytes), ...NO_EXTRAS, access_mode: 'READ_ONLY' };
  const instance = await duckdb.DuckDBInstance.create(database ?? EMPTY_INDEX, options);
  const connection = await instance.connect();
  await connection.run(LOCK_DOWN);
  const close = (): void => {
    connection.closeSync();
    instance.closeSync();
  };
  return { connection, close };
}
