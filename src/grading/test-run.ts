// One run of the suite on a patch. Nothing of the agent's session comes along: the tree is made anew.
import { contentId } from '../core/ids.js';
import type { FileEdit, Problem, Stored } from '../core/records.js';
import { runWholeSuite, type Suite } from '../pytest/suite.js';
import { withLock } from '../store/lock.js';
import { findRecord, publish } from '../store/records.js';
import { GRADER_VERSION } from './answer.js';
import { isEditable } from './editable.js';
import { shownSuite } from './shown.js';

/** Runs work that needs a core, once one is free. */
export type Compute = <T>(work: () => Promise<T>) => Promise<T>;

export interface PooledSuite extends Suite {
  compute: Compute;
}

export interface Patch {
  problem: Problem;
  edits: FileEdit[];
}

export type TestRun = Stored<'test_run'>;

export type PatchKey = { problem: Pick<Problem, 'id'>; edits: FileEdit[] };

export const patchId = ({ problem, edits }: PatchKey): string =>
  contentId('patch', { problem: problem.id, edits });

/** Each run is made once, and read from the store after that. So identical patches cost nothing more. */
export async function testPatch(
  suite: PooledSuite,
  patch: Patch,
  { tests = 'all', round = 0, vote = 0 }: Partial<Pick<TestRun, 'tests' | 'round' | 'vote'>> = {},
): Promise<TestRun> {
  const { workspace } = suite;
  const { problem } = patch;
  const key = { patch_id: patchId(patch), grader_version: GRADER_VERSION, tests, round, vote };
  const id = contentId('test_run', key);
  const run = async (): Promise<TestRun> => {
    const given =
      tests === 'shown'
        ? shownSuite(suite, problem)
        : { ...suite, tree: suite.tree.withEdits(problem.edits) };
    const permitted = patch.edits.filter(({ path }) => isEditable(suite, path));
    const result = await runWholeSuite(given, given.tree.withEdits(permitted));
    const before = problem.failing.filter((position) => given.baseline.tests[position]?.status === 'passing');
    return publish(workspace, 'test_run', id, {
      ...result,
      ...key,
      problem_id: problem.id,
      solved: result.failing.length === 0,
      score: 1 - Math.min(1, result.failing.length / Math.max(1, before.length)),
      sandbox: suite.sandbox,
    });
  };
  const find = (): TestRun | undefined => findRecord(workspace, 'test_run', id);
  return find() ?? withLock(workspace, `test-${id}`, () => find() ?? suite.compute(run), suite.signal);
}
