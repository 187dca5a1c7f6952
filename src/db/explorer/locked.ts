// A connection for SQL that comes from a web page.
import type { Connection } from '../connection.js';
import { duckdb } from '../duckdb.js';
import { EMPTY_INDEX } from '../schema.js';

/** With no folder to spill into, the memory limit is a cap and no file is written. */
export const withinMemory = (megabytes: number): Record<string, string> => ({
  memory_limit: `${megabytes}MiB`,
  temp_directory: '',
});

const NO_EXTRAS = {
  autoinstall_known_extensions: 'false',
  autoload_known_extensions: 'false',
  allow_persistent_secrets: 'false',
};

// Without external access, the database's own file and its log stay in reach. The third setting takes those away.
const LOCK_DOWN = `
  SET errors_as_json = true;
  SET enable_external_access = false;
  SET disabled_filesystems = 'LocalFileSystem';
  SET lock_configuration = true`;

export interface LockedIndex {
  connection: Connection;
  close(): void;
}

/** `database` is null for a workspace that does not exist, which has the schema and no rows. */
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
