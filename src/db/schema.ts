import { columnDefinitions } from '../core/columns.js';
import { hashBytes } from '../core/hash.js';
import { packagePath } from '../core/package.js';
import { INTERNAL_VIEWS, TABLES, VIEWS } from '../schema/subjects.js';
import { selectOf, type View } from '../schema/view.js';
import { sqlName, sqlString } from './connection.js';

/** `select` may return more columns than the view declares. */
export function createView(view: View, select = selectOf(view)): string[] {
  return [
    `CREATE OR REPLACE VIEW ${view.name} AS ${select}`,
    `COMMENT ON VIEW ${view.name} IS ${sqlString(view.comment)}`,
    ...Object.entries(view.columns).map(
      ([name, [, comment]]) => `COMMENT ON COLUMN ${view.name}.${sqlName(name)} IS ${sqlString(comment)}`,
    ),
  ];
}

export const SCHEMA_SQL: string = [
  'CREATE SCHEMA stored',
  ...Object.entries(TABLES).map(
    ([name, { columns }]) => `CREATE TABLE stored.${name} (${columnDefinitions(columns)})`,
  ),
  ...Object.entries(INTERNAL_VIEWS).map(([name, sql]) => `CREATE VIEW stored.${name} AS ${sql}`),
  ...VIEWS.flatMap((view) => createView(view)),
].join(';\n');

/** An index with no rows. It is created at build time, because creating the views is slower than most commands. */
export const EMPTY_INDEX = packagePath('dist', `empty-${hashBytes(SCHEMA_SQL).slice(0, 12)}.duckdb`);

/** The oldest DuckDB version that can read the index, and a small block size so that a small index is quick to copy. */
export const STORAGE = { storage_compatibility_version: 'v1.4.0', default_block_size: '65536' };
