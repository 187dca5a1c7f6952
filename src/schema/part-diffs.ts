// The diff of each corruption in a problem. A problem stores whole files, so the diffs are made when it is indexed.
import { BreakpointError } from '../core/errors.js';
import { textDiff } from '../core/text-diff.js';
import { readSource } from '../python/encoding.js';
import { functionSpans } from '../python/function-spans.js';
import type { FileEdit, Target } from './fields.js';
import type { SnapshotEntry } from './repo.js';
import type { RecordReader } from './table.js';

/** The hash of each file, by repository and path. It is kept for one sync, because a snapshot can be large. */
const snapshots = new WeakMap<RecordReader, Map<string, Map<string, string>>>();

function snapshotOf(read: RecordReader, repoId: string): Map<string, string> | undefined {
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

/** A place in both texts. From here to the next cut, every change belongs to `owner`. */
interface Cut {
  before: number;
  after: number;
  owner: Target;
}

function cutsBetween(targets: Target[], before: string, after: string): Cut[] {
  const [inBefore, inAfter] = [functionSpans(before), functionSpans(after)];
  const found = targets
    .flatMap((owner) => {
      const [old, now] = [inBefore(owner), inAfter(owner)];
      return old && now ? { owner, old, now } : [];
    })
    .sort((a, b) => a.old.start - b.old.start);
  return found
    .flatMap(({ owner, old, now }, at) => {
      const outer = found.findLast((other, index) => index < at && other.old.end >= old.end);
      return [
        { before: at ? old.start : 0, after: at ? now.start : 0, owner },
        ...(outer ? [{ before: old.end, after: now.end, owner: outer.owner }] : []),
      ];
    })
    .sort((a, b) => a.before - b.before);
}

/** The file as it would be if each target were the only one that is corrupted. */
function versionsOf(targets: Target[], before: string, after: string): string[] {
  const cuts = targets.length > 1 ? cutsBetween(targets, before, after) : [];
  if (cuts.length === 0) return [after];
  return targets.map((target) =>
    cuts
      .map((cut, at) =>
        cut.owner === target
          ? after.slice(cut.after, cuts[at + 1]?.after)
          : before.slice(cut.before, cuts[at + 1]?.before),
      )
      .join(''),
  );
}

interface Corruptions {
  repo_id: string;
  targets: Target[];
  edits: FileEdit[];
}

function diffsOf({ repo_id, targets, edits }: Corruptions, read: RecordReader): Map<Target, string> {
  const diffs = new Map<Target, string>();
  const snapshot = snapshotOf(read, repo_id);
  for (const { path, content } of edits) {
    const original = snapshot?.get(path);
    if (original === undefined) continue;
    const [before, after] = [readSource(read.blob(original)), readSource(read.blob(content))];
    const mark = before.bomLength ? '\ufeff' : '';
    const inFile = targets.filter((target) => target.path === path);
    const owners = inFile.length ? inFile : targets.slice(0, 1);
    versionsOf(owners, before.text, after.text).forEach((version, at) => {
      const owner = owners[at] as Target;
      diffs.set(owner, (diffs.get(owner) ?? '') + textDiff(path, mark + before.text, mark + version));
    });
  }
  return diffs;
}

/** One for each target. */
export function partDiffs(problem: Corruptions, read: RecordReader): (string | null)[] {
  try {
    const diffs = diffsOf(problem, read);
    return problem.targets.map((target) => diffs.get(target) ?? null);
  } catch (error) {
    // A missing or damaged file must not stop every query of the workspace.
    if (error instanceof BreakpointError) return problem.targets.map(() => null);
    throw error;
  }
}
