import { foldersOf, type InputFile } from '../files/input-file.js';
import { faultAt, type Grid } from '../tables/grid.js';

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
  if (/^\d[.,]\d+E\+\d\d$/.test(name))
    throw faultAt(
      grid,
      row,
      `a spreadsheet has rounded the name ${name}. Save that column as text, with all its digits.`,
    );
  return name;
}

/** As SWE-bench and SWE-smith name their tasks: owner__name-123, or owner__name.commit.bug. */
export const SWE_ID = /^([\w.-]+?)__([\w.-]+?)(?:-\d+$|\.([0-9a-f]{7,40})\.)/;

/** Such as 7 or p7. Many benchmarks have a problem with such an id. */
export const NUMBERED = /^[a-z]{0,8}[-_ ]?\d{1,6}$/i;

/** Such an id means the same problem in any file. */
export const isGlobalId = (id: string): boolean => SWE_ID.test(id) || /^[0-9a-f]{20}$/.test(id);

/**
 * The agent's name is the file's name. If that is generic, such as "results", it is the nearest non-generic folder
 * name.
 */
export function agentFromPath(file: InputFile, ids: string[] = []): string {
  const isGeneric = (name: string): boolean =>
    /^(results?|report|summary|per_instance_details|logs)$/i.test(name) || ids.includes(name);
  return [file.stem, ...foldersOf(file)].find((name) => name && !isGeneric(name)) ?? file.stem;
}
