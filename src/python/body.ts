// Makes a whole function from a body that was written for it, at any indentation.
import { docstringOf, type FunctionRef, statementsOf } from './definitions.js';
import { decodeSource } from './encoding.js';
import { locateFunction } from './functions.js';
import { logicalLineAt } from './layout.js';
import { type LogicalLine, tokenize } from './tokens.js';

const INDENT = 4;

const widthAt = (text: string, start: number): number =>
  (/^[ \t]*/.exec(text.slice(start, start + 200))?.[0] ?? '').replaceAll('\t', ' '.repeat(8)).length;

/** The indentation of the first statement. Tools that trim text remove it from the first line only. */
function firstWidth(body: string, [first, ...rest]: [LogicalLine, ...LogicalLine[]]): number {
  const own = widthAt(body, first.start);
  const widths = rest.map(({ start }) => widthAt(body, start));
  const least = widths.reduce((a, b) => Math.min(a, b), widths[0] ?? 0);
  const isOneBlock = first.tokens.at(-1)?.text === ':' && widths[0] === least;
  return own > 0 || isOneBlock ? own : least;
}

/** Only the first line of each statement moves, so the text of a string that spans lines stays as it is. */
function indented(body: string, lines: [LogicalLine, ...LogicalLine[]]): string {
  const base = firstWidth(body, lines);
  const pieces = lines.map(({ start }, at) => {
    const width = at === 0 ? INDENT : Math.max(0, widthAt(body, start) - base + INDENT);
    return ' '.repeat(width) + body.slice(start, lines[at + 1]?.start).replace(/^[ \t]*/, '');
  });
  return body.slice(0, lines[0].start) + pieces.join('');
}

/** A body that only defines a function of the same name could never do anything, so it must be the whole function. */
function isWholeFunction(body: string, lines: LogicalLine[], name: string): boolean {
  const base = widthAt(body, lines[0]?.start ?? 0);
  const [only, ...others] = lines.filter(
    ({ start, tokens }) => widthAt(body, start) <= base && tokens[0].text !== '@',
  );
  const words = only?.tokens.map(({ text }) => text).filter((text) => text !== 'async') ?? [];
  return others.length === 0 && words[0] === 'def' && words[1] === name;
}

/** The function `ref` with its own signature and docstring, and with this body. Its decorators are not included. */
export async function withBody(source: Buffer, ref: FunctionRef, body: string): Promise<string> {
  const text = decodeSource(source);
  const { module, definition } = await locateFunction(text, ref);
  const { node } = definition;
  const lines = tokenize(body);
  if (isWholeFunction(body, lines, ref.qualname.split('.').at(-1) as string)) return body;
  const bodyStart = statementsOf(node)[0]?.start ?? node.end;
  const colon = logicalLineAt(module, node.start).tokens.findLast(
    (token) => token.text === ':' && token.end <= bodyStart,
  );
  const docstring = docstringOf(node, text);
  return [
    text.slice(node.start, colon?.end),
    ...(docstring ? [' '.repeat(INDENT) + text.slice(docstring.start, docstring.end)] : []),
    lines.length > 0 ? indented(body, lines as [LogicalLine]) : `${' '.repeat(INDENT)}pass`,
  ].join('\n');
}
