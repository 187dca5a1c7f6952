// From all that an agent changed to the part that is graded.
import type { Target } from '../core/records.js';
import type { Suite } from '../pytest/suite.js';
import { replaceFunction } from '../python/edit.js';
import { EditError, readFunction } from '../python/functions.js';
import type { Tree } from '../repos/tree.js';
import { withDoctestsOf } from './doctests.js';
import { flagFor, isEditable } from './editable.js';

export interface Permitted {
  tree: Tree;
  /** What was dropped. */
  notes: string[];
  flags: string[];
}

/** The old file with only these functions taken from the new one, and whether that lost anything. */
async function onlyFunctions(
  targets: Target[],
  before: Buffer,
  after: Buffer,
): Promise<{ content: Buffer; isWhole: boolean }> {
  let [kept, whole] = [before, after];
  for (const target of targets) {
    try {
      const code = await readFunction(after, target);
      if (code === (await readFunction(before, target))) continue;
      kept = await replaceFunction(kept, target, code, { keepsDecorators: false });
      if (kept.equals(after)) return { content: after, isWhole: true };
      // Putting a function in evens its layout, so both sides get the same before they are compared.
      whole = await replaceFunction(whole, target, code, { keepsDecorators: false });
    } catch (error) {
      if (!(error instanceof EditError)) throw error;
    }
  }
  return kept.equals(whole) ? { content: after, isWhole: true } : { content: kept, isWhole: false };
}

/** `suite` holds the tree that the agent was given. Where `named` has functions, only they may change. */
export async function permittedPart(suite: Suite, named: Target[], changed: Tree): Promise<Permitted> {
  const given = suite.tree;
  const permitted: Permitted = { tree: given, notes: [], flags: [] };
  for (const path of changed.changesSince(given)) {
    const isSource = isEditable(suite, path);
    const flag = isSource ? undefined : flagFor(suite, path);
    if (flag) permitted.flags.push(flag);
    const targets = named.filter((target) => target.path === path);
    if (!isSource || !changed.has(path) || (named.length > 0 && targets.length === 0)) {
      const change = !changed.has(path) ? 'the removal of' : given.has(path) ? 'the edit to' : 'the new file';
      permitted.notes.push(`dropped ${change} ${path}`);
      continue;
    }
    let content = changed.read(path);
    if (targets.length > 0) {
      const part = await onlyFunctions(targets, given.read(path), content);
      if (!part.isWhole) permitted.notes.push(`dropped the edits to ${path} outside the named function`);
      content = part.content;
    }
    if (suite.baseline.tests.some(({ id, status }) => status === 'passing' && id.startsWith(`${path}::`))) {
      const restored = await withDoctestsOf(given.read(path), content);
      if (restored !== content) permitted.notes.push(`restored the doctests of ${path}`);
      content = restored;
    }
    permitted.tree = permitted.tree.with(path, content);
  }
  return permitted;
}
