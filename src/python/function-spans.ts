// Finds where functions are from indentation alone. Unlike ./definitions.ts, it does not wait for the grammar to load,
// so it can be used while the index is built.
import type { FunctionRef } from './definitions.js';
import type { Span } from './syntax.js';
import { type Token, tokenize } from './tokens.js';

export interface FunctionSpan extends Span {
  /** The lines of code in the body, without the docstring. A string of several lines counts once. */
  bodyLines: number;
}

export type FunctionSpans = (ref: FunctionRef) => FunctionSpan | undefined;

const linesOf = (text: string, tokens: Token[]): number =>
  tokens.filter(({ start }, at) => at === 0 || /[\r\n]/.test(text.slice(tokens[at - 1]?.start, start)))
    .length;

/** Each span goes from the start of the line of the first decorator to the end of the last line of code. */
export function functionSpans(text: string): FunctionSpans {
  const spans = new Map<string, FunctionSpan[]>();
  const open: (FunctionSpan & { qualname: string; indent: number })[] = [];
  let isFirstInBody = false;
  let decoratorStart: number | undefined;
  for (const { start, end, tokens } of tokenize(text)) {
    const gap = text.slice(start, tokens[0].start);
    const indent = gap.length - gap.lastIndexOf('\f');
    while ((open.at(-1)?.indent ?? -1) >= indent) open.pop();
    const isDocstring = isFirstInBody && tokens.every(({ kind }) => kind === 'string');
    if (!isDocstring && open.length > 0) {
      const lines = linesOf(text, tokens);
      for (const span of open) span.bodyLines += lines;
    }
    isFirstInBody = false;
    const [keyword, name] = tokens[0].text === 'async' ? tokens.slice(1) : tokens;
    if (name && (keyword?.text === 'def' || keyword?.text === 'class')) {
      const outer = open.at(-1);
      const qualname = outer ? `${outer.qualname}.${name.text}` : name.text;
      isFirstInBody = tokens.at(-1)?.text === ':';
      const span = {
        qualname,
        indent,
        start: decoratorStart ?? start,
        end,
        bodyLines: isFirstInBody ? 0 : 1,
      };
      open.push(span);
      if (keyword.text === 'def') spans.set(qualname, [...(spans.get(qualname) ?? []), span]);
    }
    decoratorStart = keyword?.text === '@' ? (decoratorStart ?? start) : undefined;
    for (const span of open) span.end = end;
  }
  return ({ qualname, ordinal }) => spans.get(qualname)?.[ordinal];
}
