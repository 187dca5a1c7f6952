import type { InputError } from '../../core/errors.js';
import { snakeCase } from '../../core/snake-case.js';
import { faultIn } from '../files/fault.js';

/** A table that a user saved, as text, which is trimmed unless the reader asks otherwise. Every row is as long as the header. */
export interface Grid {
  file: string;
  header: string[];
  rows: string[][];
  /** Each row's line in the file. */
  lines: number[];
  /** True if the numbers certainly use a decimal point, as in a comma-separated file. */
  hasDecimalPoint: boolean;
}

/** `row` is an index into the grid's rows, not a line number. */
export function faultAt(grid: Grid, row: number, cause: string): InputError {
  return faultIn(`${grid.file}, line ${grid.lines[row]}`, cause);
}

/** pandas writes its row numbers under no name, or reads them back as "Unnamed: 0". */
export const isUnnamed = (header: string): boolean => /^(unnamed_\d+)?$/.test(snakeCase(header));

export const isBlank = (cell: string): boolean =>
  cell.length <= 4 && /^(|na|n\/a|#n\/a|<na>|nan|null|none|[-–—])$/i.test(cell);
