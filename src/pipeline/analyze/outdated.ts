import type { Connection } from '../../db/connection.js';
import { rowsOf } from '../../db/read.js';
import { ANALYSIS_VERSION } from '../../schema/versions.js';

/** The repositories whose analysis an earlier release made. */
export async function outdatedIn(index: Connection): Promise<string[]> {
  const rows = await rowsOf<{ name: string }>(
    index,
    `SELECT name FROM stored.current_repos WHERE analysis_version < ${ANALYSIS_VERSION}`,
  );
  return rows.map(({ name }) => name);
}
