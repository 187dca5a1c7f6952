import { readDelimited } from '../tables/delimited.js';
import type { ResultFormat } from './format.js';
import { isLongHeader } from './roles.js';
import { readTable } from './table.js';

export const csv: ResultFormat = {
  name: 'a table in CSV or TSV',
  // Neither a zip, gzip or Parquet file, nor JSON.
  detect: (file) =>
    !/^(504b0304|1f8b|50415231|d0cf11e0)/.test(file.bytes.toString('hex', 0, 4)) &&
    !/^\s*(\{|\[\s*[[{\]])/.test(file.text()),
  read: (file, options) =>
    readTable(
      readDelimited(file.path, file.text(), (cells) => isLongHeader(cells, options)),
      file.stem,
      options,
    ),
};
