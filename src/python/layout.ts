// Where a function's text starts and ends, and how to move it to another indentation.
import type { Definition } from './definitions.js';
import { firstIndex } from './lines.js';
import type { ParsedModule } from './parse.js';
import type { SyntaxNode } from './syntax.js';
import type { LogicalLine } from './tokens.js';

/** A function, or any other statement. */
type Statement = Pick<Definition, 'node' | 'decorators' | 'startLine'>;

export function logicalLineAt({ logicalLines }: ParsedModule, offset: number): LogicalLine {
  const index = firstIndex(logicalLines, (line) => line.end >= offset);
  return logicalLines[Math.min(index, logicalLines.length - 1)] as LogicalLine;
}

/** A decorator on one line, from its `@`, without comments. */
export function decoratorText(module: ParsedModule, decorator: SyntaxNode): string {
  const { tokens } = logicalLineAt(module, decorator.start);
  const spaced = tokens.map(({ text, start }, at) =>
    start > (tokens[at - 1]?.end ?? start) ? ` ${text}` : text,
  );
  return spaced.join('').replace(/[\r\n]+/g, ' ');
}

/** The line of the first decorator, or of `def`. */
export function firstLineOf(module: ParsedModule, { decorators, node }: Statement): number {
  return module.lines.lineAt((decorators[0] ?? node).start);
}

/** The function's last line, counting the comments after it that are indented as part of it. */
export function lastLineOf(module: ParsedModule, definition: Statement): number {
  const { lines } = module;
  const width = (line: number): number => lines.indentOf(line).replaceAll('\t', ' '.repeat(8)).length;
  let last = lines.lineAt(logicalLineAt(module, definition.node.end).end);
  for (let line = last + 1; line <= lines.count; line++) {
    const content = lines.textOf(line).trim();
    if (content === '') continue;
    if (!content.startsWith('#') || width(line) <= width(definition.startLine)) break;
    last = line;
  }
  return last;
}

/** The lines that start inside a string. The result covers the lines `from` to `to`, and may include others. */
function linesInsideStrings({ lines, logicalLines }: ParsedModule, from: number, to: number): Set<number> {
  const inside = new Set<number>();
  const near = logicalLines.slice(
    firstIndex(logicalLines, (line) => line.end >= lines.startOf(from)),
    firstIndex(logicalLines, (line) => line.start > lines.endOf(to)),
  );
  for (const { kind, start, end } of near.flatMap((line) => line.tokens)) {
    if (kind !== 'string') continue;
    const last = lines.lineAt(end - 1);
    for (let line = lines.lineAt(start) + 1; line <= last; line++) inside.add(line);
  }
  return inside;
}

/** The function's lines with `def` at `indent`. A line that starts inside a string is left as it is. */
export function reindented(module: ParsedModule, definition: Statement, indent: string): string[] {
  const { lines } = module;
  const [first, last] = [firstLineOf(module, definition), lastLineOf(module, definition)];
  const inString = linesInsideStrings(module, first, last);
  const decoratorLines = new Set(definition.decorators.map(({ start }) => lines.lineAt(start)));
  const oldIndent = lines.indentOf(definition.startLine);
  const result: string[] = [];
  for (let line = first; line <= last; line++) {
    const text = lines.textOf(line);
    const content = text.replace(/^[ \t\f]*/, '');
    if (inString.has(line) || content === '') {
      result.push(text);
      continue;
    }
    const own = lines.indentOf(line);
    const inner = own.startsWith(oldIndent) ? own.slice(oldIndent.length) : own;
    // If the code was trimmed, only its first decorator lost its indentation. So we align all decorators with `def`.
    result.push(indent + (decoratorLines.has(line) ? '' : inner) + content);
  }
  return result;
}

/** The line break that the file uses at a line. */
export function lineBreakAt({ text, lines }: ParsedModule, line: number): string {
  return text.slice(lines.endOf(line), lines.startOf(line + 1)) || (/\r\n?|\n/.exec(text)?.[0] ?? '\n');
}
