import type { STUDY_RECORDS } from '../../core/records/studies.js';
import type { StoredPart } from './part.js';

export const STUDY_PART: StoredPart<keyof typeof STUDY_RECORDS> = {
  tables: {},
  rowsOf: {},
  views: {},
};
