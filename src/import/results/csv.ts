import { readDelimited } from '../tables/delimited.js';
import type { ResultFormat } from './format.js';
import { isLongHeader } from './roles.js';
import { readTable } from './table.js';

export const csv: ResultFormat = {
  detect: ({ kind }) => kind === 'text',
  read: (file, options) =>
    readTable(
      readDelimited(file.path, file.text, (cells) => isLongHeader(cells, options)),
      file.stem,
      options,
    ),
};
