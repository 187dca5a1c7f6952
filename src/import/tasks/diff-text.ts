// Reads a diff as plain lines. It needs no source code, and it works for files of any language.
import type { DiffText } from '../../difficulty/features/family.js';
import type { FileChange, HunkEdit, PatchHunk } from './patch.js';

const definedBy = (line: string): string | undefined => /^\s*(?:async\s+)?def\s+([^\s([]+)/.exec(line)?.[1];
const isCode = (line: string): boolean => /^\s*[^\s#)\]]/.test(line);
const indentOf = (line: string): number => line.search(/\S/);

/** The function around an edit. We look in the lines above the edit, and then in the hunk's heading. */
function functionAround({ old, heading }: PatchHunk, { at, removed, added }: HunkEdit): string | undefined {
  const first = [...removed, ...added].find(isCode);
  if (first === undefined || definedBy(first) || /^\s*@/.test(first)) return undefined;
  let depth = indentOf(first);
  for (const line of old.slice(0, at).filter(isCode).reverse()) {
    if (indentOf(line) >= depth) continue;
    if (definedBy(line) || /^\s*class\s/.test(line)) return definedBy(line);
    depth = indentOf(line);
  }
  return depth > 0 ? definedBy(heading) : undefined;
}

export function diffText(changes: FileChange[], isReversed = false): DiffText {
  const hunks = changes.flatMap((change) => change.hunks);
  const edits = hunks.flatMap((hunk) => hunk.edits);
  const [plus, minus] = [edits.flatMap(({ added }) => added), edits.flatMap(({ removed }) => removed)];
  const [added, removed] = isReversed ? [minus, plus] : [plus, minus];
  const context = hunks.flatMap(({ old, edits, heading }) => [
    heading,
    ...old.filter((_, line) => !edits.some(({ at, removed }) => line >= at && line < at + removed.length)),
  ]);
  const around = hunks.flatMap((hunk) => hunk.edits.map((edit) => functionAround(hunk, edit)));
  return {
    added,
    removed,
    old: [...context, ...removed],
    functions: [...around, ...removed.map(definedBy)].filter((name) => name !== undefined),
  };
}
