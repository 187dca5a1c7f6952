// Applies a unified diff that was made elsewhere.
import { applyPatch, parsePatch, type StructuredPatch } from 'diff';
import { InputError, messageOf } from '../core/errors.js';
import { assemble } from '../python/edit.js';
import { readSource } from '../python/encoding.js';
import type { Tree } from '../repos/tree.js';

const NO_FILE = '/dev/null';

function filesIn(patch: string): StructuredPatch[] {
  let files: StructuredPatch[];
  try {
    files = parsePatch(patch).filter(({ oldFileName, newFileName }) => oldFileName ?? newFileName);
  } catch (error) {
    throw new InputError(`The patch is damaged: ${messageOf(error)}.`);
  }
  if (files.length === 0) throw new InputError('The patch is not a unified diff.');
  return files;
}

function withFile(tree: Tree, file: StructuredPatch): Tree {
  const pathOf = (name = NO_FILE): string => (tree.has(name) ? name : name.replace(/^[ab]\//, ''));
  const [from, to] = [pathOf(file.oldFileName), pathOf(file.newFileName)];
  if (to === NO_FILE || file.isDelete) return tree.without(from);
  const isNew = from === NO_FILE || file.isCreate;
  // `diff -u old.py.orig old.py` names a file that only its author had.
  const base = tree.has(from) ? from : to;
  if (!isNew && !tree.has(base))
    throw new InputError(`The patch changes ${from}, but there is no such file.`);
  const source = isNew ? Buffer.alloc(0) : tree.read(base);
  const decoded = readSource(source);
  // git shows a byte-order mark as a part of the first line.
  const hunks = file.hunks.map((hunk) => ({
    ...hunk,
    lines: hunk.lines.map((line) => line.replace(/(?<=^.)\uFEFF/, '')),
  }));
  const text = applyPatch(decoded.text, { ...file, hunks });
  if (text === false)
    throw new InputError(
      `The patch does not fit ${base}. It must be a diff against the corrupted code, which the agent sees.`,
    );
  return (file.isRename ? tree.without(from) : tree).with(to, assemble(source, decoded, [text]));
}

/** Like `git apply`, it finds a hunk that has moved, and it applies all of the patch or throws. */
export const withPatch = (tree: Tree, patch: string): Tree => filesIn(patch).reduce(withFile, tree);
