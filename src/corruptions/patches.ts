// Measures how a corruption changes a file, and merges several changes to one file.
import { diffLines } from 'diff';

interface Splice {
  start: number;
  end: number;
  bytes: Buffer;
}

/** The smallest range that contains every difference between the two contents. */
function spliceBetween(old: Buffer, next: Buffer): Splice {
  const shorter = Math.min(old.length, next.length);
  let start = 0;
  while (start < shorter && old[start] === next[start]) start++;
  let kept = 0;
  while (kept < shorter - start && old[old.length - 1 - kept] === next[next.length - 1 - kept]) kept++;
  return { start, end: old.length - kept, bytes: next.subarray(start, next.length - kept) };
}

/** Merges several versions of a file, each of which changes a different function. Undefined if two changes overlap. */
export function merged(original: Buffer, versions: Buffer[]): Buffer | undefined {
  const splices = versions
    .map((version) => spliceBetween(original, version))
    .sort((a, b) => a.start - b.start);
  const pieces: Buffer[] = [];
  let done = 0;
  for (const { start, end, bytes } of splices) {
    if (start < done) return undefined;
    pieces.push(original.subarray(done, start), bytes);
    done = end;
  }
  return Buffer.concat([...pieces, original.subarray(done)]);
}

export interface Hunk {
  /** The first line of the hunk in the original file. */
  line: number;
  /** The number of lines removed plus the number of lines added. */
  lines: number;
  bytes: number;
}

export function hunksBetween(old: Buffer, next: Buffer): Hunk[] {
  // Latin-1 keeps every byte. Line breaks are normalised because the diff does not treat a lone CR as a line break.
  const textOf = (content: Buffer): string => content.toString('latin1').replace(/\r\n?/g, '\n');
  const runs: { line: number; lines: number; removed: string; added: string }[] = [];
  let line = 1;
  let isOpen = false;
  for (const { added, removed, value, count } of diffLines(textOf(old), textOf(next))) {
    if ((added || removed) && !isOpen) runs.push({ line, lines: 0, removed: '', added: '' });
    isOpen = added || removed;
    const run = runs.at(-1);
    if (isOpen && run) {
      run.lines += count;
      run[added ? 'added' : 'removed'] += value;
    }
    if (!added) line += count;
  }
  return runs.map((run) => {
    const { start, end, bytes } = spliceBetween(
      Buffer.from(run.removed, 'latin1'),
      Buffer.from(run.added, 'latin1'),
    );
    return { line: run.line, lines: run.lines, bytes: end - start + bytes.length };
  });
}
