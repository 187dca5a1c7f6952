import { readJson } from '../files/json.js';
import { gridOf } from '../tables/records.js';
import type { ResultFormat } from './format.js';
import { readTable } from './table.js';

export const recordTable: ResultFormat = {
  detect: ({ kind }) => kind === 'json' || kind === 'parquet',
  read: (file, options) =>
    readTable(
      gridOf(file.path, file.kind === 'json' ? readJson(file.path, file.text, true) : file.entries),
      file.stem,
      options,
    ),
};
