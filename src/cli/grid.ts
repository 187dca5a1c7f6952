// Prints the cells of a stratified set.
import { groupBy } from '../core/collections.js';
import { rowsAsText } from './command.js';

export interface GridCell {
  stratum: string | null;
  bins: string[];
  /** The cell holds `count` items, out of the `of` items that were available or wanted. */
  count: number;
  of: number;
  isThin: boolean;
}

const NAMED_CELLS = 12;

function nameThin(cells: GridCell[], advice: string): string {
  const thin = cells.filter(({ isThin }) => isThin);
  if (thin.length === 0) return '';
  const named = thin.slice(0, NAMED_CELLS).map(({ stratum, count }) => `  ${stratum}: ${count}\n`);
  const more =
    thin.length > NAMED_CELLS ? `  and ${thin.length - NAMED_CELLS} more, which --json lists\n` : '';
  return `${advice}\n${named.join('')}${more}`;
}

/**
 * Prints a list for one stratifying column, and otherwise a matrix that has the last column across the top. `headings`
 * are the names of `count` and `of`.
 */
export async function describeGrid(
  cells: GridCell[],
  headings: [string, string],
  advice: string,
): Promise<string> {
  const columns = cells[0]?.bins.length ?? 0;
  if (columns === 0) return '';
  const [counted, whole] = headings;
  const rows =
    columns === 1
      ? cells.map(({ stratum, count, of }) => ({ stratum, [counted]: count, [whole]: of }))
      : [...groupBy(cells, ({ bins }) => bins.slice(0, -1).join(', '))].map(([bin, row]) => ({
          [`${counted} of ${whole}`]: bin,
          ...Object.fromEntries(row.map(({ bins, count, of }) => [bins.at(-1), `${count} of ${of}`])),
        }));
  return (await rowsAsText(rows)) + nameThin(cells, advice);
}
