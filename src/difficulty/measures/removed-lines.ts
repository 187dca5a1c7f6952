// How much code a removal takes out.
import { groupBy, sum } from '../../core/collections.js';
import type { FunctionRef } from '../../python/definitions.js';
import type { FunctionSpans } from '../../python/function-spans.js';

/** The lines of code in the bodies of these functions. Null if one of them is not found. */
export function removedLines(
  removed: (FunctionRef & { path: string })[],
  spansIn: (path: string) => FunctionSpans | undefined,
): number | null {
  const lines = [...groupBy(removed, ({ path }) => path)].flatMap(([path, inFile]) => {
    const spanOf = spansIn(path);
    return inFile.map((ref) => spanOf?.(ref)?.bodyLines ?? Number.NaN);
  });
  return lines.some(Number.isNaN) ? null : sum(lines);
}
