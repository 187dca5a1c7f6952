// Reads the original files of a problem while the index is built.
import { BreakpointError } from '../core/errors.js';
import { removedLines } from '../difficulty/measures/removed-lines.js';
import { decodeSource } from '../python/encoding.js';
import { type FunctionSpans, functionSpans } from '../python/function-spans.js';
import type { Target } from './fields.js';
import type { SnapshotEntry } from './repo.js';
import type { RecordReader } from './table.js';

/** These are kept for one sync, because a snapshot can be large and many problems share a file. */
const snapshots = new WeakMap<RecordReader, Map<string, Map<string, string>>>();
const spans = new WeakMap<RecordReader, Map<string, FunctionSpans>>();

/** The hash of each file of a repository, by path. */
export function snapshotOf(read: RecordReader, repoId: string): Map<string, string> | undefined {
  const known = snapshots.get(read) ?? new Map<string, Map<string, string>>();
  snapshots.set(read, known);
  const repo = known.has(repoId)
    ? undefined
    : (read.record('repo', repoId) as { snapshot: string } | undefined);
  if (repo) {
    const entries: SnapshotEntry[] = JSON.parse(read.blob(repo.snapshot).toString());
    known.set(repoId, new Map(entries.map(({ path, content }) => [path, content])));
  }
  return known.get(repoId);
}

/** A missing or damaged file must not stop every query of the workspace, so it gives null. */
export function unlessDamaged<T>(work: () => T): T | null {
  try {
    return work();
  } catch (error) {
    if (error instanceof BreakpointError) return null;
    throw error;
  }
}

/** `removed_lines` for a removal whose record does not have it. */
export function linesRemovedIn(read: RecordReader, repoId: string, targets: Target[]): number | null {
  const known = spans.get(read) ?? new Map<string, FunctionSpans>();
  spans.set(read, known);
  return unlessDamaged(() =>
    removedLines(targets, (path) => {
      const hash = snapshotOf(read, repoId)?.get(path);
      if (hash && !known.has(hash)) known.set(hash, functionSpans(decodeSource(read.blob(hash))));
      return known.get(hash ?? '');
    }),
  );
}
