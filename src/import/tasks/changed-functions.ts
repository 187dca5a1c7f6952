// Finds the functions that a patch changes in one file. A hunk is one block of a diff, with its context lines.
import type { AnalysisRows } from '../../schema/analysis.js';
import type { FileChange, HunkEdit, PatchHunk } from './patch.js';
import { type Alignment, HunkFinder } from './place-hunk.js';

type FunctionRow = AnalysisRows['functions'][number];

export interface FilePlacement {
  /** Changed lines by function. */
  changed: Map<FunctionRow, number>;
  /** Edits to the module or a class body. */
  outside: number;
  placedHunks: number;
  /** True if every hunk matches the file at the line number that the hunk gives. */
  isExact: boolean;
}

const DEFINITION = /^\s*(?:async\s+)?(def|class)\s+(\w+)/;

const isCode = (line: string): boolean => /^\s*[^\s#]/.test(line);
const indentOf = (line: string): number => line.search(/\S/);
/** A line's indentation. A closing bracket counts one deeper, because it can be at the same column as its `def`. */
const depthOf = (line: string): number => indentOf(line) + Number(/^\s*[)\]]/.test(line));

class Outline {
  /** Innermost first. `top` is the line of the first decorator. */
  private readonly spans: { row: FunctionRow; top: number; indent: number }[];

  constructor(
    private readonly lines: string[],
    functions: FunctionRow[],
  ) {
    this.spans = functions
      .map((row) => {
        const indent = indentOf(lines[row.start_line - 1] ?? '');
        let top = row.start_line;
        for (let line = top - 1; line > 0 && lines[line - 1]?.trim(); line--) {
          const text = lines[line - 1] as string;
          if (indentOf(text) === indent && text[indent] === '@') top = line;
          else if (depthOf(text) <= indent) break;
        }
        return { row, top, indent };
      })
      .sort((a, b) => b.indent - a.indent);
  }

  /** The innermost function that holds the line and that code at this depth could belong to. */
  around(line: number, depth = Number.POSITIVE_INFINITY): FunctionRow | undefined {
    return this.spans.find(({ row, top, indent }) => top <= line && line <= row.end_line && indent < depth)
      ?.row;
  }

  /** The last line of code at or before this line. */
  codeUpTo(line: number): number {
    return this.lines.findLastIndex((text, at) => at < line && isCode(text)) + 1;
  }

  onlyNamed(name: string | undefined): FunctionRow | undefined {
    const named = this.spans.filter(({ row }) => row.qualname.split('.').at(-1) === name);
    return named.length === 1 ? named[0]?.row : undefined;
  }
}

/**
 * The function that `text` would belong to if it were inserted before the hunk's old line `at`. Null means the module
 * or a class body. Undefined means a function that the file does not have.
 */
function ownerAt(
  outline: Outline,
  hunk: PatchHunk,
  alignment: Alignment,
  at: number,
  text: string,
): FunctionRow | null | undefined {
  let depth = depthOf(text);
  for (let before = at - 1; before >= 0; before--) {
    const [line, old] = [alignment[before], hunk.old[before] as string];
    if (line !== undefined && old.trim())
      return outline.around(isCode(old) ? line : outline.codeUpTo(line), depth) ?? null;
    if (!isCode(old) || depthOf(old) >= depth) continue;
    const [, keyword, name] = DEFINITION.exec(old) ?? [];
    if (keyword) return keyword === 'class' ? null : outline.onlyNamed(name);
    depth = depthOf(old);
  }
  if (depth === 0) return null;
  // No line above was found in the file, so we use the first matched line below, if it is in the same block.
  const below = alignment.findIndex(
    (line, index) => index >= at && line !== undefined && isCode(hunk.old[index] ?? ''),
  );
  const isSameBlock =
    below >= 0 && !hunk.old.slice(at, below + 1).some((line) => DEFINITION.test(line) || /^\s*@/.test(line));
  if (isSameBlock) return outline.around(alignment[below] as number, depth) ?? null;
  const [, keyword, name] = DEFINITION.exec(hunk.heading) ?? [];
  const named = keyword === 'def' ? outline.onlyNamed(name) : undefined;
  if (named) return outline.around(named.start_line, depth) ?? null;
  return keyword !== 'def' && below >= 0 ? null : undefined;
}

/** The function that each removed line and each added line belongs to. */
function ownersOf(
  outline: Outline,
  hunk: PatchHunk,
  alignment: Alignment,
  edit: HunkEdit,
): (FunctionRow | null | undefined)[] {
  const named = (text: string): FunctionRow | undefined => outline.onlyNamed(DEFINITION.exec(text)?.[2]);
  const removed = edit.removed.flatMap((text, offset) => {
    const line = alignment[edit.at + offset];
    if (!text.trim()) return [];
    if (line !== undefined) return [outline.around(line) ?? null];
    return [named(text) ?? ownerAt(outline, hunk, alignment, edit.at + offset, text)];
  });
  const added = edit.added.filter((text) => text.trim());
  const first = added.find(isCode) ?? added[0];
  if (first === undefined) return removed;
  const next = alignment[edit.at + edit.removed.length];
  const decorates = /^\s*@/.test(first) && !added.some((text) => DEFINITION.test(text)) && next !== undefined;
  const owner = decorates
    ? (outline.around(next) ?? null)
    : removed.length
      ? removed[0]
      : ownerAt(outline, hunk, alignment, edit.at, first);
  return [...removed, ...added.map(() => owner)];
}

export function placeFile({ hunks }: FileChange, text: string, functions: FunctionRow[]): FilePlacement {
  const lines = text.split(/\r\n?|\n/);
  const [finder, outline] = [new HunkFinder(lines), new Outline(lines, functions)];
  const placement: FilePlacement = {
    changed: new Map(),
    outside: 0,
    placedHunks: 0,
    isExact: hunks.every((hunk) => finder.holds(hunk)),
  };
  for (const hunk of hunks) {
    // Even if none of the hunk's lines are in the file, the hunk's heading may name the function.
    const alignment = finder.find(hunk) ?? [];
    const owners = hunk.edits.map((edit) => ownersOf(outline, hunk, alignment, edit));
    for (const row of owners.flat())
      if (row) placement.changed.set(row, (placement.changed.get(row) ?? 0) + 1);
    placement.outside += owners.filter((own) => own.includes(null)).length;
    placement.placedHunks += Number(!owners.flat().includes(undefined));
  }
  return placement;
}
