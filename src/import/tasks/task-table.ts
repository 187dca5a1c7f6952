// A file of tasks in any of its forms, as one record for each task.
import { snakeCase } from '../../core/snake-case.js';
import { checkDistinct } from '../features/columns.js';
import type { InputFile } from '../files/input-file.js';
import type { JsonRecord } from '../files/json.js';
import { readDelimited } from '../tables/delimited.js';
import { type Grid, isUnnamed } from '../tables/grid.js';

const isHeader = (cells: string[]): boolean =>
  ['instance_id', 'patch'].every((name) => cells.map(snakeCase).includes(name));

/** The file as a table, if it is a CSV file whose header is that of tasks. */
export function delimitedTasks({ path, kind, text }: InputFile): Grid | undefined {
  const mayBeTasks = kind === 'text' && /^(?=.*instance.?id).*patch/im.test(text.slice(0, 2 ** 14));
  if (!mayBeTasks) return undefined;
  // A diff can end with a context line that is only a space.
  const grid = readDelimited(path, text, isHeader, (header) => /^(test_)?patch$/.test(snakeCase(header)));
  return isHeader(grid.header) ? grid : undefined;
}

export function recordsOf(grid: Grid): JsonRecord[] {
  const named = [...grid.header.keys()].filter((at) => !isUnnamed(grid.header[at] as string));
  checkDistinct(grid, named);
  return grid.rows.map((row, at) => ({
    line: grid.lines[at] as number,
    value: Object.fromEntries(named.map((column) => [grid.header[column], row[column]])),
  }));
}
