import { readDelimited } from '../tables/delimited.js';
import type { ResultFormat } from './format.js';
import { isLongHeader } from './roles.js';
import { readTable } from './table.js';

export const csv: ResultFormat = {
  detect: ({ kind }) => kind === 'text',
  read({ path, stem, text }, options) {
    const grid = readDelimited(path, text, (cells) => isLongHeader(cells, options));
    return readTable(grid, stem, options);
  },
};
