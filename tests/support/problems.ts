import { contentId } from '../../src/core/ids.js';
import type { Problem } from '../../src/core/records.js';
import { confirm } from '../../src/corruptions/confirm.js';
import type { Suite } from '../../src/pytest/suite.js';
import type { Tree } from '../../src/repos/tree.js';

export const targetIn = (path: string, qualname: string) => ({
  function_id: contentId('function', qualname),
  path,
  qualname,
  ordinal: 0,
});

/** Stores the problem that this tree is, with these functions of one file as its targets. */
export const problemOf = (suite: Suite, tree: Tree, path: string, ...names: string[]): Promise<Problem> =>
  confirm(
    suite,
    'remove',
    names.map((name) => targetIn(path, name)),
    tree,
  ) as Promise<Problem>;
