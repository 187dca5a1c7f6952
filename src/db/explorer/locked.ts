// A connection for SQL that comes from a web page.
import { type Connection, withDatabase } from '../connection.js';
import { SCHEMA_SQL } from '../schema.js';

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

/** `database` is null for a workspace that does not exist, which has the schema and no rows. */
export function withLockedIndex<T>(
  database: string | null,
  megabytes: number,
  work: (index: Connection) => Promise<T>,
): Promise<T> {
  const options = { ...withinMemory(megabytes), ...NO_EXTRAS, ...(database && { access_mode: 'READ_ONLY' }) };
  return withDatabase(database ?? ':memory:', options, async (index) => {
    if (!database) await index.run(SCHEMA_SQL);
    await index.run(LOCK_DOWN);
    return work(index);
  });
}
