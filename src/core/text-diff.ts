// A unified diff of two texts, in a time that depends on the changed part and hardly on the rest.
import { createRequire } from 'node:module';

/** Loaded on first use, because most commands make no diff. */
const library = (): typeof import('diff') => createRequire(import.meta.url)('diff');

const CONTEXT = 3;
/** The unchanged lines that are compared on each side. It is more than the context, because a change can slide. */
const MARGIN = 30;
const BLOCK = 512;

/** The largest length, up to `most`, for which `isSame(from, to)` holds throughout. */
function sharedLength(most: number, isSame: (from: number, to: number) => boolean): number {
  let length = 0;
  for (const step of [BLOCK, 1])
    while (length + step <= most && isSame(length, length + step)) length += step;
  return length;
}

/** In the format of `git diff`. It is empty if the texts are equal. */
export function textDiff(path: string, before: string, after: string): string {
  if (before === after) return '';
  const shorter = Math.min(before.length, after.length);
  const head = sharedLength(shorter, (from, to) => before.slice(from, to) === after.slice(from, to));
  const tail = sharedLength(
    shorter - head,
    (from, to) => before.slice(-to, before.length - from) === after.slice(-to, after.length - from),
  );
  const starts = [0];
  for (let at = before.indexOf('\n'); at >= 0 && at < head; at = before.indexOf('\n', at + 1))
    starts.push(at + 1);
  const skipped = Math.max(0, starts.length - 1 - MARGIN);
  let end = before.length - tail;
  for (let line = 0; line <= MARGIN; line++) end = before.indexOf('\n', end) + 1 || before.length;
  const [old, now] = [
    before.slice(starts[skipped], end),
    after.slice(starts[skipped], end + after.length - before.length),
  ];
  const { structuredPatch, formatPatch, OMIT_HEADERS } = library();
  const patch = structuredPatch('a', 'b', old, now, undefined, undefined, { context: CONTEXT });
  for (const hunk of patch.hunks) {
    hunk.oldStart += skipped;
    hunk.newStart += skipped;
  }
  return `diff --git a/${path} b/${path}\n--- a/${path}\n+++ b/${path}\n${formatPatch(patch, OMIT_HEADERS)}`;
}
