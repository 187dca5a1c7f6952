// The stored format. Records are immutable JSON files, and every later release must keep reading them.
// Fields that hold a hash name a blob. A test is named by its position in its baseline's list.
import type { z } from 'zod';
import { CODE_RECORDS } from './records/code.js';
import { DATASET_RECORDS } from './records/datasets.js';
import { EVALUATION_RECORDS } from './records/evaluation.js';
import { IMPORT_RECORDS } from './records/imports.js';
import { STUDY_RECORDS } from './records/studies.js';
import { TESTING_RECORDS } from './records/testing.js';

export * from './records/datasets.js';
export * from './records/evaluation.js';
export * from './records/fields.js';
export * from './records/studies.js';
export type { Habit } from './records/testing.js';

export const RECORD_SCHEMAS = {
  ...CODE_RECORDS,
  ...TESTING_RECORDS,
  ...DATASET_RECORDS,
  ...EVALUATION_RECORDS,
  ...STUDY_RECORDS,
  ...IMPORT_RECORDS,
};

export type RecordKind = keyof typeof RECORD_SCHEMAS;
export type RecordBody<K extends RecordKind> = z.infer<(typeof RECORD_SCHEMAS)[K]>;
export type Stored<K extends RecordKind> = RecordBody<K> & { id: string };

export type Repo = Stored<'repo'>;
export type Baseline = Stored<'baseline'>;
export type Problem = Stored<'candidate'>;
export type Run = RecordBody<'run'>;
export type Grade = Stored<'grade'>;
