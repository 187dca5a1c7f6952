// The indentation of logical lines. The grammar accepts any, so faults in it are found here.
import type { LogicalLine } from './tokens.js';

/** After a form feed the count starts again. A backslash ends it, unless nothing came before. */
const INDENT = /(?:[ \t]*\f|\\(?:\r\n?|\n))*([ \t]*)/y;

export function indentOf(text: string, { start }: LogicalLine): string {
  INDENT.lastIndex = start;
  return INDENT.exec(text)?.[1] ?? '';
}

/** The offsets of lines that are indented for no reason, or not when they should be, or to no open level. */
export function misindentedLines(text: string, lines: readonly LogicalLine[]): number[] {
  const faults: number[] = [];
  const levels = [0];
  let opensBlock = false;
  for (const line of lines) {
    // Where tabs and spaces are mixed validly, lengths are in the same order as columns.
    const width = indentOf(text, line).length;
    const deeper = width > (levels.at(-1) ?? 0);
    if (deeper) levels.push(width);
    while (width < (levels.at(-1) ?? 0)) levels.pop();
    const aligned = width === levels.at(-1);
    if (deeper !== opensBlock || !aligned) faults.push(line.tokens[0].start);
    if (!aligned) levels.push(width);
    opensBlock = line.tokens.at(-1)?.text === ':';
  }
  const last = lines.at(-1);
  return opensBlock && last ? [...faults, last.tokens[0].start] : faults;
}
