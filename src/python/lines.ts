// Physical lines, broken where CPython breaks them: at LF, CRLF and a lone CR, but not at a form feed.

/** Binary search for the first item for which `isPast` is true. It must also be true for all later items. */
export function firstIndex<T>(items: readonly T[], isPast: (item: T) => boolean): number {
  let low = 0;
  let high = items.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (isPast(items[middle] as T)) high = middle;
    else low = middle + 1;
  }
  return low;
}

export class LineTable {
  private readonly starts = [0];

  constructor(private readonly text: string) {
    const lineBreak = /\r\n?|\n/g;
    while (lineBreak.test(text)) this.starts.push(lineBreak.lastIndex);
  }

  get count(): number {
    return this.starts.length - (this.starts.at(-1) === this.text.length ? 1 : 0);
  }

  /** The number of the line that contains an offset. Lines count from 1. */
  lineAt(offset: number): number {
    return firstIndex(this.starts, (start) => start > offset);
  }

  startOf(line: number): number {
    return this.starts[line - 1] ?? this.text.length;
  }

  /** A line without its line break. */
  textOf(line: number): string {
    return this.text.slice(this.startOf(line), this.startOf(line + 1)).replace(/\r?\n$|\r$/, '');
  }

  endOf(line: number): number {
    return this.startOf(line) + this.textOf(line).length;
  }

  /** A line's indentation. Python counts only the whitespace after the last form feed. */
  indentOf(line: number): string {
    return /^(?:[ \t]*\f)*([ \t]*)/.exec(this.textOf(line))?.[1] ?? '';
  }
}
