import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import type { FileEdit, Target } from '../core/records.js';
import { EditError, readFunction } from '../python/functions.js';
import type { Tree } from '../repos/tree.js';

/** A unified diff that `git apply` takes. Latin-1 carries the bytes of any encoding through unchanged. */
export function unifiedDiff(before: Tree, edits: FileEdit[]): Buffer {
  const after = before.withEdits(edits);
  const diffs = edits.map(({ path }) => {
    const [old, now] = [before, after].map((tree) => tree.read(path).toString('latin1')) as [string, string];
    const hunks = createTwoFilesPatch('a', 'b', old, now, undefined, undefined, {
      context: 3,
      headerOptions: FILE_HEADERS_ONLY,
    });
    return [
      Buffer.from(`--- a/${path}\n+++ b/${path}\n`),
      Buffer.from(hunks.slice(hunks.indexOf('@@')), 'latin1'),
    ];
  });
  return Buffer.concat(diffs.flat());
}

/** Whether the text of every corrupted function differs between the two trees. */
export async function changesEvery(targets: Target[], before: Tree, after: Tree): Promise<boolean> {
  for (const target of targets) {
    try {
      if (
        (await readFunction(before.read(target.path), target)) ===
        (await readFunction(after.read(target.path), target))
      )
        return false;
    } catch (error) {
      // A function that is gone has been changed.
      if (!(error instanceof EditError)) throw error;
    }
  }
  return true;
}
