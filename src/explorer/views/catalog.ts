// The data for the editor: the views with their descriptions, and the named queries.
import type { Snapshot } from '../../db/explorer/snapshot.js';
import { namedQueries, queryText } from '../../pipeline/sql/query-text.js';
import type { Catalog } from '../api.js';

const VIEWS = `
  SELECT v.view_name AS name, v.comment,
    list({name: c.column_name, type: c.data_type, comment: c.comment} ORDER BY c.column_index) AS columns
  FROM duckdb_views() v JOIN duckdb_columns() c ON c.table_oid = v.view_oid
  WHERE v.database_name = current_database() AND v.schema_name = 'main' AND NOT v.internal
  GROUP BY ALL ORDER BY name`;

export async function catalog(snapshot: Snapshot): Promise<Catalog> {
  const queries = namedQueries().map((name) => {
    const sql = queryText(name).trimEnd();
    return { name, sql, comment: /^-- *(.*)/.exec(sql)?.[1] ?? '' };
  });
  return { views: await snapshot.rows(VIEWS), queries };
}
