import { classHighlighter, highlightCode } from '@lezer/highlight';
import { parser } from '@lezer/python';
import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';

function highlighted(source: string): JSX.Element[][] {
  // A method is shown without its class's indentation, unless a string's lines start further left.
  const indent = /^[ \t]*/.exec(source)?.[0] ?? '';
  const given = source.split('\n');
  const isEven = given.every((line) => line.startsWith(indent) || line.trim() === '');
  const text = isEven ? given.map((line) => line.slice(indent.length)).join('\n') : source;
  const lines: JSX.Element[][] = [[]];
  highlightCode(
    text,
    parser.parse(text),
    classHighlighter,
    (token, classes) => lines.at(-1)?.push(<span class={classes}>{token}</span>),
    () => lines.push([]),
  );
  return lines;
}

export function Source({ source, firstLine }: { source: string; firstLine: number }): JSX.Element {
  const lines = useMemo(() => highlighted(source), [source]);
  return (
    <div class="code source">
      <div class="lines">
        {lines.map((tokens, at) => (
          <div key={at} class="line">
            <span class="gutter">{firstLine + at}</span>
            <span class="text">{tokens}</span>
          </div>
        ))}
      </div>
    </div>
  );
}
