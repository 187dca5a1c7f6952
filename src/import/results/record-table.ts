import { readJson } from '../files/json.js';
import { gridOf } from '../tables/records.js';
import type { ResultFormat } from './format.js';
import { readTable } from './table.js';

export const recordTable: ResultFormat = {
  detect: ({ kind }) => kind === 'json' || kind === 'parquet',
  read: ({ path, stem, kind, text, entries }, options) =>
    readTable(gridOf(path, kind === 'json' ? readJson(path, text, true) : entries), stem, options),
};
