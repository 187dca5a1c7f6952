import type { InputError } from '../../core/errors.js';
import { faultIn } from '../files/fault.js';

/** A table that a user saved, as trimmed text. Every row is as long as the header. */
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

/** "Instance ID", "instanceId" and "instance-id" are all instance_id. */
export function headerName(header: string): string {
  return header
    .normalize('NFKC')
    .replace(/(\p{Ll})(\p{Lu})/gu, '$1_$2')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, '_')
    .replace(/^_|_$/g, '');
}

/** pandas writes its row numbers under no name, or reads them back as "Unnamed: 0". */
export const isUnnamed = (header: string): boolean => /^(unnamed_\d+)?$/.test(headerName(header));

export const isBlank = (cell: string): boolean =>
  cell.length <= 4 && /^(|na|n\/a|#n\/a|<na>|nan|null|none|[-–—])$/i.test(cell);
