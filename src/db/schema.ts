import { sqlString } from './connection.js';
import { INTERNAL_VIEWS, TABLES } from './tables.js';
import { CODE_VIEWS } from './views/code.js';
import { DATASET_VIEWS } from './views/datasets.js';
import { EVALUATION_VIEWS } from './views/evaluation.js';
import { IMPORT_VIEWS } from './views/imports.js';
import { STUDY_VIEWS } from './views/studies.js';
import { TESTING_VIEWS } from './views/testing.js';
import { selectOf, type View } from './views/view.js';

/** Each view stands after those that it reads. */
export const VIEWS: View[] = [
  ...CODE_VIEWS,
  ...TESTING_VIEWS,
  ...DATASET_VIEWS,
  ...EVALUATION_VIEWS,
  ...IMPORT_VIEWS,
  ...STUDY_VIEWS,
];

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
  ...Object.entries(TABLES).map(([name, columns]) => `CREATE TABLE stored.${name} (${columns})`),
  ...Object.entries(INTERNAL_VIEWS).map(([name, sql]) => `CREATE VIEW stored.${name} AS ${sql}`),
  ...VIEWS.flatMap(createView),
].join(';\n');
