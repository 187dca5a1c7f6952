// The index's own tables, in the schema `stored`. They mirror the records and may change in any release:
// users query the views.
import type { RecordKind } from '../core/records.js';
import { CODE_PART } from './stored/code.js';
import { DATASET_PART } from './stored/datasets.js';
import { EVALUATION_PART } from './stored/evaluation.js';
import { IMPORT_PART } from './stored/imports.js';
import type { StoredPart } from './stored/part.js';
import { STUDY_PART } from './stored/studies.js';
import { TESTING_PART } from './stored/testing.js';

/** Each part stands after those whose views it reads. */
const PARTS = [CODE_PART, TESTING_PART, DATASET_PART, IMPORT_PART, STUDY_PART, EVALUATION_PART];

export const TABLES: Record<string, string> = Object.assign({}, ...PARTS.map(({ tables }) => tables));
export const INTERNAL_VIEWS: Record<string, string> = Object.assign({}, ...PARTS.map(({ views }) => views));
export const ROWS_OF: StoredPart<RecordKind>['rowsOf'] = Object.assign(
  {},
  ...PARTS.map(({ rowsOf }) => rowsOf),
);
