// Finds where functions are from indentation alone. Unlike ./definitions.ts, it does not wait for the grammar to load,
// so it can be used while the index is built.
import type { FunctionRef } from './definitions.js';
import type { Span } from './syntax.js';
import { tokenize } from './tokens.js';

/** Each span goes from the start of the line of the first decorator to the end of the last line of code. */
export function functionSpans(text: string): (ref: FunctionRef) => Span | undefined {
  const spans = new Map<string, Span[]>();
  const open: (Span & { qualname: string; indent: number })[] = [];
  let decoratorStart: number | undefined;
  for (const { start, end, tokens } of tokenize(text)) {
    const gap = text.slice(start, tokens[0].start);
    const indent = gap.length - gap.lastIndexOf('\f');
    while ((open.at(-1)?.indent ?? -1) >= indent) open.pop();
    const [keyword, name] = tokens[0].text === 'async' ? tokens.slice(1) : tokens;
    if (name && (keyword?.text === 'def' || keyword?.text === 'class')) {
      const outer = open.at(-1);
      const qualname = outer ? `${outer.qualname}.${name.text}` : name.text;
      const span = { qualname, indent, start: decoratorStart ?? start, end };
      open.push(span);
      if (keyword.text === 'def') spans.set(qualname, [...(spans.get(qualname) ?? []), span]);
    }
    decoratorStart = keyword?.text === '@' ? (decoratorStart ?? start) : undefined;
    for (const span of open) span.end = end;
  }
  return ({ qualname, ordinal }) => spans.get(qualname)?.[ordinal];
}
