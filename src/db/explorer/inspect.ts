// Looks at a query's syntax tree before anything is bound or run.
import type { Connection } from '../connection.js';
import { rowsOf } from '../read.js';
import { offsetOfByte, QueryFault } from './fault.js';

/**
 * The table functions that a query may use. Others, such as enable_logging and checkpoint, change the database even
 * inside a SELECT, or build another query from a string.
 */
const HARMLESS = new Set([
  ...['range', 'generate_series', 'unnest', 'repeat', 'repeat_row', 'json_each', 'json_tree'],
  ...['histogram', 'histogram_values', 'pragma_table_info', 'pragma_version'],
  ...['columns', 'views', 'tables', 'schemas', 'types', 'functions', 'keywords'].map((x) => `duckdb_${x}`),
]);

export const ONLY_SELECT = 'The explorer is read-only, so only SELECT runs.';

interface Node {
  type?: unknown;
  query_location?: number;
  function?: { function_name?: string };
}

/** Throws unless the query is a harmless SELECT. Returns the byte positions at which the query's parts start. */
export async function inspectQuery(index: Connection, sql: string): Promise<Set<number>> {
  const [row] = await rowsOf<{ tree: string }>(index, 'SELECT json_serialize_sql($sql::TEXT) AS tree', {
    sql,
  });
  const locations = new Set<number>();
  // DuckDB writes a constant such as 1e999 as the unquoted word Infinity, which is not valid JSON.
  const json = String(row?.tree).replace(/(?<=[^\\]"value":)-?(Infinity|NaN)/g, 'null');
  const tree = JSON.parse(json, (_key, node: Node | null) => {
    if (typeof node?.query_location !== 'number') return node;
    locations.add(node.query_location);
    const name = node.function?.function_name ?? '';
    if (node.type !== 'TABLE_FUNCTION' || HARMLESS.has(name.toLowerCase())) return node;
    throw new QueryFault(
      `The explorer reads only the workspace's views, so it does not run ${name}(). Use "breakpoint sql" for that.`,
      offsetOfByte(sql, node.query_location),
    );
  }) as { error: boolean };
  if (tree.error) throw new QueryFault(ONLY_SELECT);
  return locations;
}
