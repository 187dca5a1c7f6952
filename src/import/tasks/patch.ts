// A unified diff, as runs of changed lines within their context.
import { parsePatch } from 'diff';
import { messageOf } from '../../core/errors.js';

/** One run of changed lines. */
export interface HunkEdit {
  /** An index into the hunk's old lines. It is the first removed line, or the line before which the edit inserts. */
  at: number;
  removed: string[];
  added: string[];
}

export interface PatchHunk {
  /** The line of the old file at which `old` starts, from 1. */
  start: number;
  /** The hunk's context lines and removed lines. */
  old: string[];
  edits: HunkEdit[];
  /** What git wrote after the line numbers: usually the def or class above. */
  heading: string;
}

export interface FileChange {
  path: string;
  isNew: boolean;
  hunks: PatchHunk[];
}

function hunkOf(start: number, lines: string[], heading: string): PatchHunk {
  const hunk: PatchHunk = { start, old: [], edits: [], heading };
  let open: HunkEdit | undefined;
  for (const line of lines) {
    // A file's byte-order mark is no part of its code.
    const [mark, text] = [line[0], line.slice(1).replace(/^\uFEFF/, '')];
    if (mark === '\\') continue;
    if (mark === '+' || mark === '-') {
      if (!open) {
        open = { at: hunk.old.length, removed: [], added: [] };
        hunk.edits.push(open);
      }
      (mark === '+' ? open.added : open.removed).push(text);
    } else open = undefined;
    if (mark !== '+') hunk.old.push(text);
  }
  return hunk;
}

export function readPatch(given: string, fault: (cause: string) => Error): FileChange[] {
  const text = given.replaceAll('\r\n', '\n');
  const headings = [...text.matchAll(/^@@ -\d.*? @@(.*)$/gm)].map(([, heading = '']) => heading.trim());
  let files: ReturnType<typeof parsePatch>;
  try {
    // A rename, a change of mode and a binary file have no hunks.
    files = parsePatch(text).filter(({ hunks, isGit }) => hunks.length > 0 || isGit);
  } catch (error) {
    throw fault(`is damaged: ${messageOf(error)}.`);
  }
  if (files.some((file) => !file.oldFileName && !file.newFileName) || files.length === 0)
    throw fault('is not a unified diff.');
  return files.map(({ oldFileName, newFileName, hunks, isCreate, isCopy }) => {
    const isNew = oldFileName === '/dev/null' || Boolean(isCreate || isCopy);
    return {
      path: ((isNew ? newFileName : oldFileName) ?? '').replace(/^[ab]\//, ''),
      isNew,
      hunks: hunks.map(({ oldStart, lines }) => hunkOf(oldStart, lines, headings.shift() ?? '')),
    };
  });
}
