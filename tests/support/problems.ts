import { shortHash } from '../../src/core/hash.js';
import { confirm } from '../../src/corruptions/confirm.js';
import { CallGraph } from '../../src/difficulty/measures/call-graph.js';
import type { Suite } from '../../src/pytest/suite.js';
import type { Tree } from '../../src/repos/tree.js';
import type { Problem } from '../../src/schema/subjects.js';

export const targetIn = (path: string, qualname: string) => ({
  function_id: shortHash('function', qualname),
  path,
  qualname,
  ordinal: 0,
});

/** Stores the problem that this tree is, with these functions of one file as its targets. */
export function problemOf(suite: Suite, corrupted: Tree, path: string, ...names: string[]): Promise<Problem> {
  const targets = names.map((name) => targetIn(path, name));
  const graph = new CallGraph(
    targets.map((target) => ({ ...target, start_line: 1, end_line: 1 })),
    [],
  );
  return confirm(
    suite,
    { method: 'remove', targets, bugs: [], relation: null, corrupted },
    { graph },
  ) as Promise<Problem>;
}
