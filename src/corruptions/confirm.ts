// Runs the whole test suite on a corruption in a fresh process. This run decides whether the corruption is a problem.
import { compileFault } from '../grading/rules.js';
import type { Evidence } from '../pytest/evidence.js';
import { runWholeSuite, type Suite } from '../pytest/suite.js';
import type { Tree } from '../repos/tree.js';
import type { Target } from '../schema/fields.js';
import { problemId } from '../schema/ids.js';
import type { Bug } from '../schema/problem.js';
import type { Problem } from '../schema/subjects.js';
import { findRecord, publish } from '../store/records.js';
import { featuresOf } from './describe.js';

/** A tree in which some functions are broken. */
export interface Corruption {
  method: Problem['method'];
  targets: Target[];
  /** The helpers that were deleted from a region. */
  dropped?: Target[];
  /** The statement that replaces each body of a region. */
  placeholder?: string;
  /** The labels of the bug in each target. The list is empty for a single removal. */
  bugs: Bug[];
  relation: Problem['relation'];
  corrupted: Tree;
}

/** Runs the whole suite on the corrupted tree in a fresh process, and stores the result. */
export async function confirm(
  suite: Suite,
  { method, targets, dropped, placeholder, bugs, relation, corrupted }: Corruption,
  evidence: Evidence,
): Promise<Problem | 'invalid'> {
  const { workspace, repo } = suite;
  const edits = corrupted.editsSince(suite.tree);
  const id = problemId({
    environment: repo.environment_id,
    method,
    targets,
    edits,
    bugs,
    relation,
  });
  const known = findRecord(workspace, 'candidate', id);
  if (known) return known;
  // Each part of a combination has compiled already.
  for (const { path } of relation && relation !== 'region' ? [] : edits)
    if (await compileFault(suite, corrupted.read(path))) return 'invalid';
  const observed = {
    method,
    relation,
    targets,
    ...(dropped?.length && { dropped }),
    edits,
    held_out: [],
    ...(await runWholeSuite(suite, corrupted)),
  };
  return publish(workspace, 'candidate', id, {
    repo_id: repo.id,
    environment_id: repo.environment_id,
    ...(placeholder && { placeholder }),
    base_id: null,
    shown_tests: [],
    ...observed,
    ...(await featuresOf(suite, observed, bugs, evidence)),
  });
}
