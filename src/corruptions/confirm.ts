// Gives a corruption the fresh run of the whole suite that decides whether it is a problem.
import { contentId } from '../core/ids.js';
import type { Bug, Problem, Target } from '../core/records.js';
import { compileFault } from '../grading/rules.js';
import { runWholeSuite, type Suite } from '../pytest/suite.js';
import type { Tree } from '../repos/tree.js';
import { findRecord, publish } from '../store/records.js';
import type { Evidence } from './evidence.js';
import { featuresOf } from './features.js';

export interface Making {
  /** One for each target. */
  bugs?: Bug[];
  relation?: Problem['relation'];
  /** Without it, the features that need a trace are null. */
  evidence?: Evidence;
}

/** Stores what a fresh run of the whole suite makes of the corrupted tree. */
export async function confirm(
  suite: Suite,
  method: Problem['method'],
  targets: Target[],
  corrupted: Tree,
  { bugs = [], relation = null, evidence }: Making = {},
): Promise<Problem | 'invalid'> {
  const { workspace, repo } = suite;
  const edits = corrupted.editsSince(suite.tree);
  const id = contentId('problem', {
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
  for (const { path } of relation ? [] : edits)
    if (await compileFault(suite, corrupted.read(path))) return 'invalid';
  const observed = { targets, edits, held_out: [], ...(await runWholeSuite(suite, corrupted)) };
  return publish(workspace, 'candidate', id, {
    repo_id: repo.id,
    environment_id: repo.environment_id,
    method,
    relation,
    base_id: null,
    shown_tests: [],
    ...observed,
    ...(await featuresOf(suite, observed, bugs, evidence)),
  });
}
