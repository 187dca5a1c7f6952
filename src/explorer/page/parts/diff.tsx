import type { JSX } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { counted } from '../../../core/wording.js';

/** An agent can write a file of any size, and each line is several elements. */
const FIRST_LINES = 400;

interface Line {
  kind: 'file' | 'gap' | 'added' | 'removed' | 'same';
  text: string;
  before?: number;
  after?: number;
  /** The part of the text that differs, if exactly one line replaced another. */
  changed?: [from: number, to: number];
}

/** Every line in a hunk starts with its own mark (+, - or a space), so code is never mistaken for a header. */
function linesOf(diff: string): Line[] {
  const lines: Line[] = [];
  let at: { before: number; after: number } | undefined;
  for (const line of diff.split('\n').slice(0, -1)) {
    const hunk = /^@@ -(\d+)\S* \+(\d+)/.exec(line);
    const text = line.slice(1).replace(/\r$/, '');
    if (line.startsWith('diff --git a/')) {
      const both = line.slice('diff --git a/'.length);
      lines.push({ kind: 'file', text: both.slice(0, (both.length - ' b/'.length) / 2) });
      at = undefined;
    } else if (hunk) {
      if (at) lines.push({ kind: 'gap', text: '⋯' });
      at = { before: Number(hunk[1]), after: Number(hunk[2]) };
    } else if (!at) {
      if (line.startsWith('deleted')) lines.push({ kind: 'gap', text: 'The file is deleted.' });
    } else if (line.startsWith('+')) lines.push({ kind: 'added', text, after: at.after++ });
    else if (line.startsWith('-')) lines.push({ kind: 'removed', text, before: at.before++ });
    else if (line.startsWith('\\')) lines.push({ kind: 'gap', text });
    else lines.push({ kind: 'same', text, before: at.before++, after: at.after++ });
  }
  return lines;
}

/** A mutant often differs by one character, which is hard to find in a whole coloured line. */
function markChanges(lines: Line[]): Line[] {
  for (const [at, old] of lines.entries()) {
    const fresh = lines[at + 1];
    if (old.kind !== 'removed' || fresh?.kind !== 'added') continue;
    if (lines[at - 1]?.kind === 'removed' || lines[at + 2]?.kind === 'added') continue;
    const [a = [], b = []] = [old, fresh].map(({ text }): string[] => text.match(/\w+|./gsu) ?? []);
    const most = Math.min(a.length, b.length);
    let [head, tail] = [0, 0];
    while (head < most && a[head] === b[head]) head++;
    while (head + tail < most && a.at(-1 - tail) === b.at(-1 - tail)) tail++;
    const [before, after] = [a.slice(0, head), a.slice(a.length - tail)].map(
      (words) => words.join('').length,
    ) as [number, number];
    for (const line of [old, fresh]) line.changed = [before, line.text.length - after];
  }
  return lines;
}

const Text = ({ text, changed }: Line): JSX.Element => (
  <span class="text">
    {text.slice(0, changed?.[0])}
    {changed && <mark>{text.slice(...changed)}</mark>}
    {changed && text.slice(changed[1])}
  </span>
);

const MARKS: Partial<Record<Line['kind'], string>> = { added: '+', removed: '−' };

/** With `isShort`, every line is shown from the start. */
export function Diff({ diff, isShort = false }: { diff: string; isShort?: boolean }): JSX.Element {
  const lines = useMemo(() => markChanges(linesOf(diff)), [diff]);
  const [isWhole, setWhole] = useState(isShort);
  const shown = isWhole ? lines : lines.slice(0, FIRST_LINES);
  return (
    <div class="code diff">
      <div class="lines">
        {shown.map((line, at) => (
          <div key={at} class={`line ${line.kind}`}>
            {line.kind !== 'file' && (
              <>
                <span class="gutter">{line.before}</span>
                <span class="gutter">{line.after}</span>
                <span class="sign">{MARKS[line.kind]}</span>
              </>
            )}
            <Text {...line} />
          </div>
        ))}
      </div>
      {shown.length < lines.length && (
        <button type="button" class="more" onClick={() => setWhole(true)}>
          Show {counted(lines.length - shown.length, 'more line')}
        </button>
      )}
    </div>
  );
}
