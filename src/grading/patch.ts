import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import { EditError, readFunction } from '../python/functions.js';
import type { Tree } from '../repos/tree.js';
import type { Target } from '../schema/fields.js';

const DIFF_OPTIONS = { context: 3, headerOptions: FILE_HEADERS_ONLY };

/** A unified diff that `git apply` takes. Latin-1 carries the bytes of any encoding through unchanged. */
export function unifiedDiff(before: Tree, after: Tree): Buffer {
  const diffs = after.changesSince(before).map((path) => {
    const [isNew, isGone] = [!before.has(path), !after.has(path)];
    const old = isNew ? '' : before.read(path).toString('latin1');
    const now = isGone ? '' : after.read(path).toString('latin1');
    const text = createTwoFilesPatch('a', 'b', old, now, undefined, undefined, DIFF_OPTIONS);
    // Only git's own header can add or remove an empty file.
    const mode = isNew || isGone ? `${isNew ? 'new' : 'deleted'} file mode 100644\n` : '';
    const header = `diff --git a/${path} b/${path}\n${mode}`;
    if (!text.includes('@@')) return [Buffer.from(header)];
    return [
      Buffer.from(
        `${header}--- ${isNew ? '/dev/null' : `a/${path}`}\n+++ ${isGone ? '/dev/null' : `b/${path}`}\n`,
      ),
      Buffer.from(text.slice(text.indexOf('@@')), 'latin1'),
    ];
  });
  return Buffer.concat(diffs.flat());
}

async function differs(target: Target, before: Buffer, after: Buffer): Promise<boolean> {
  try {
    return (
      !before.equals(after) && (await readFunction(before, target)) !== (await readFunction(after, target))
    );
  } catch (error) {
    // A function that is gone has been changed.
    if (error instanceof EditError) return true;
    throw error;
  }
}

/** The corrupted functions whose text differs between the two trees. */
export async function changedTargets(targets: Target[], before: Tree, after: Tree): Promise<Target[]> {
  const changed: Target[] = [];
  for (const target of targets)
    if (await differs(target, before.read(target.path), after.read(target.path))) changed.push(target);
  return changed;
}
