// Removes the bodies of a whole region, and confirms the result.
import { sum } from '../core/collections.js';
import { withHiddenCopies } from '../grading/copies/hide.js';
import type { Evidence } from '../pytest/evidence.js';
import type { Suite } from '../pytest/suite.js';
import { EditError } from '../python/functions.js';
import type { Target } from '../schema/fields.js';
import type { Problem } from '../schema/subjects.js';
import { confirm } from './confirm.js';
import { privateHelpers, withoutHelpers } from './private-helpers.js';
import type { Rejection } from './rejection.js';
import { withoutBodies } from './removal.js';

/**
 * `pass` returns None, and a test that waits for another value then loops for ever. In a large region some function is
 * likely to be waited for, so we try again with a body that ends the test.
 */
const PLACEHOLDERS = ['pass', 'raise NotImplementedError'];
/** A region is rejected if more than this share of its lines must stay because they have a readable copy. */
const MOST_COPIED = 0.25;

export async function confirmRegion(
  suite: Suite,
  asked: Target[],
  dropsPrivate: boolean,
  evidence: Evidence,
): Promise<Problem | Rejection> {
  // One function that was taken from the standard library must not cost us a whole package, so it keeps its body.
  const region = await withHiddenCopies(suite, asked);
  const sizeOf = (targets: Target[]): number =>
    sum(targets.map(({ function_id }) => evidence.graph.locate(function_id).code_line_count ?? 0));
  if (region.length === 0 || sizeOf(region) < (1 - MOST_COPIED) * sizeOf(asked)) return 'readable_copy';

  let result: Problem | Rejection = 'invalid';
  try {
    const dropped = dropsPrivate ? await privateHelpers(suite, region, evidence) : [];
    const targets = region.filter((target) => !dropped.includes(target));
    for (const placeholder of PLACEHOLDERS) {
      const corrupted = await withoutHelpers(await withoutBodies(suite.tree, targets, placeholder), dropped);
      const corruption = {
        method: 'remove',
        relation: 'region',
        targets,
        dropped,
        placeholder,
        corrupted,
      } as const;
      result = await confirm(suite, { ...corruption, bugs: [] }, evidence);
      if (typeof result === 'string' || (result.outcome !== 'timeout' && result.outcome !== 'crashed')) break;
    }
  } catch (error) {
    if (!(error instanceof EditError)) throw error;
  }
  return result;
}
