// Matches the code objects that the plugin reports to the functions that we analysed.
import { groupBy } from '../core/collections.js';
import type { Located } from '../difficulty/measures/call-graph.js';
import type { CodeLocation } from './events.js';

interface Match<T> {
  row: T;
  /** False for a lambda, comprehension or class body, which belongs to the function around it. */
  isItself: boolean;
}

export function matcherFor<T extends Omit<Located, 'function_id'>>(
  functions: T[],
): (site: CodeLocation) => Match<T> | undefined {
  const byPath = groupBy(
    functions.toSorted((a, b) => a.start_line - b.start_line),
    (row) => row.path,
  );
  return ([path, line, name]) => {
    const inFile = byPath.get(path) ?? [];
    // A code object starts at its first decorator, so its def is the next one from there.
    const next = inFile.find((row) => row.start_line >= line);
    if (next?.qualname.split('.').at(-1) === name) return { row: next, isItself: true };
    const around =
      name === '<module>'
        ? undefined
        : inFile.findLast((row) => row.start_line <= line && line <= row.end_line);
    return around && { row: around, isItself: false };
  };
}
