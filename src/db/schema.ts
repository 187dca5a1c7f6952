import { columnDefinitions } from '../core/columns.js';
import { INTERNAL_VIEWS, TABLES, VIEWS } from '../schema/subjects.js';
import type { View } from '../schema/view.js';
import { selectOf } from '../schema/view.js';
import { sqlString } from './connection.js';

function createView(view: View): string[] {
  return [
    `CREATE VIEW ${view.name} AS ${selectOf(view)}`,
    `COMMENT ON VIEW ${view.name} IS ${sqlString(view.comment)}`,
    ...Object.entries(view.columns).map(
      ([name, [, comment]]) => `COMMENT ON COLUMN ${view.name}."${name}" IS ${sqlString(comment)}`,
    ),
  ];
}

export const SCHEMA_SQL: string = [
  'CREATE SCHEMA stored',
  ...Object.entries(TABLES).map(
    ([name, { columns }]) => `CREATE TABLE stored.${name} (${columnDefinitions(columns)})`,
  ),
  ...Object.entries(INTERNAL_VIEWS).map(([name, sql]) => `CREATE VIEW stored.${name} AS ${sql}`),
  ...VIEWS.flatMap(createView),
].join(';\n');
