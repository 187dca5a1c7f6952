import { faultAt, type Grid } from '../tables/grid.js';

/** A row or column that a person added under or beside the data. */
export const isSummary = (name: string): boolean => /^((grand |sub)?totals?|sum|mean|average):?$/i.test(name);

/** The name of an agent, a run or a problem, in the cells of these columns. */
export function nameAt(grid: Grid, row: number, columns: readonly number[]): string {
  const cells = grid.rows[row] as string[];
  const name =
    columns.length === 1
      ? (cells[columns[0] as number] as string)
      : [...new Set(columns.map((at) => cells[at]))].filter(Boolean).join(' / ');
  if (name === '')
    throw faultAt(
      grid,
      row,
      `${JSON.stringify(grid.header[columns[0] as number])} is empty. Fill it in, or remove the line if it is a total or a remark.`,
    );
  return name;
}
