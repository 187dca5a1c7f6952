// The text of each function. It is cut from the files here, so that the extraction cache need not hold a copy of them.
import { groupBy } from '../core/collections.js';
import { decodeSource } from '../python/encoding.js';
import { LineTable } from '../python/lines.js';
import type { Analysis } from './analyze.js';

/** The rows of the table `function_source`. */
export function sourceRows({ functions, headers }: Analysis, read: (path: string) => Buffer): object[] {
  return [...groupBy([...functions.entries()], ([, { path }]) => path)].flatMap(([path, rows]) => {
    const text = decodeSource(read(path)).replace(/\r\n?/g, '\n');
    const lines = new LineTable(text);
    return rows.map(([at, { function_id, start_line, end_line }]) => ({
      function_id,
      source: text.slice(lines.startOf(start_line), lines.endOf(end_line)),
      docstring: headers[at]?.docstring,
      decorators: headers[at]?.decorators,
    }));
  });
}
