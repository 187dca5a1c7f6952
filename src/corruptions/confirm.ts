// Decides whether a corruption is a problem.
import { contentId } from '../core/ids.js';
import type { Problem, RecordBody, Target } from '../core/records.js';
import { compileFault } from '../pytest/compile.js';
import { runWholeSuite, type Suite } from '../pytest/suite.js';
import type { Tree } from '../repos/tree.js';
import { findRecord, publish } from '../store/records.js';

type Screened = RecordBody<'screening'>['functions'][number];
export type Rejection = 'too_few_failing' | Exclude<Screened['outcome'], 'completed' | 'broken_collection'>;

/** A run that did not finish has no failing set, and would cost its whole time limit in every attempt. */
export function rejectionOf(
  outcome: Screened['outcome'],
  failing: number,
  minFailing: number,
): Rejection | undefined {
  if (outcome !== 'completed' && outcome !== 'broken_collection') return outcome;
  return failing < minFailing ? 'too_few_failing' : undefined;
}

/** Stores what a fresh run of the whole suite makes of the corrupted tree. */
export async function confirm(
  suite: Suite,
  method: Problem['method'],
  targets: Target[],
  corrupted: Tree,
): Promise<Problem | 'invalid'> {
  const { workspace, repo } = suite;
  const edits = corrupted.editsSince(suite.tree);
  const id = contentId('problem', { environment: repo.environment_id, method, targets, edits });
  const known = findRecord(workspace, 'candidate', id);
  if (known) return known;
  for (const { path } of edits) if (await compileFault(suite, corrupted.read(path))) return 'invalid';
  const result = await runWholeSuite(suite, corrupted);
  return publish(workspace, 'candidate', id, {
    repo_id: repo.id,
    environment_id: repo.environment_id,
    method,
    targets,
    edits,
    held_out: [],
    shown_tests: [],
    ...result,
  });
}
