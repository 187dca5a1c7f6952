// Several confirmed corruptions at once.
import { groupBy } from '../core/collections.js';
import type { Problem } from '../core/records.js';
import type { Suite } from '../pytest/suite.js';
import { readBlob } from '../store/blobs.js';
import { confirm } from './confirm.js';
import type { Evidence } from './evidence.js';
import { labelsOf } from './features.js';
import { merged } from './patches.js';

/**
 * Each part is a candidate of its own. Its tree is the combination's with all the other parts repaired, so its
 * failing tests are the proof that the part matters.
 */
export async function combine(
  suite: Suite,
  singles: [Problem, ...Problem[]],
  relation: Problem['relation'],
  evidence: Evidence,
): Promise<Problem | 'invalid' | 'too_few_failing'> {
  if (singles.some(({ failing }) => failing.length === 0)) return 'too_few_failing';
  let corrupted = suite.tree;
  for (const [path, edits] of groupBy(
    singles.flatMap((single) => single.edits),
    (edit) => edit.path,
  )) {
    const content = merged(
      suite.tree.read(path),
      edits.map((edit) => readBlob(suite.workspace, edit.content)),
    );
    if (!content) return 'invalid';
    corrupted = corrupted.with(path, content);
  }
  const bugs = singles.flatMap(({ parts }) => parts.map(labelsOf));
  const targets = singles.flatMap((single) => single.targets);
  return confirm(suite, singles[0].method, targets, corrupted, { bugs, relation, evidence });
}
