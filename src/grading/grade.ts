// A problem and a patch in, a verdict out.
import type { Grade, Stored } from '../core/records.js';
import { findRecord, publish, readRecord } from '../store/records.js';
import { answerIdOf, GRADER_VERSION, gradeId } from './answer.js';
import { hidesTests } from './shown.js';
import { type Patch, type PooledSuite, type TestRun, testPatch } from './test-run.js';
import { DEFAULT_RUNS, isDecided } from './vote.js';

/** Two trees have been run before: the problem's own, and the original. */
function knownVerdict({ tree }: PooledSuite, { problem, edits }: Patch): boolean | undefined {
  if (edits.length === 0) return false;
  return tree.withEdits([...problem.edits, ...edits]).changesSince(tree).length === 0 ? true : undefined;
}

/** A verdict stands once `least` runs agree. If any disagree, with each other or with an earlier round, they vote. */
export async function gradeAttempt(
  suite: PooledSuite,
  attempt: Stored<'attempt'>,
  { least = DEFAULT_RUNS, round = 0, isDisputed = false } = {},
): Promise<Grade> {
  const { workspace } = suite;
  const answer_id = answerIdOf(attempt);
  const patch = { problem: readRecord(workspace, 'candidate', attempt.problem_id), edits: attempt.edits };
  const id = gradeId(answer_id, round);
  const stored = findRecord(workspace, 'grade', id);
  if (stored) return stored;

  const earlier =
    round === 0
      ? knownVerdict(suite, patch)
      : findRecord(workspace, 'grade', gradeId(answer_id, round - 1))?.solved;
  const runs: TestRun[] = [];
  const verdicts = (): boolean[] => runs.map(({ solved }) => solved);
  const wavers = (): boolean =>
    isDisputed || new Set([...verdicts(), ...(earlier === undefined ? [] : [earlier])]).size > 1;
  // The run that made the problem, or the baseline, counts as one of those that agree.
  const wanted = Math.max(1, least - Number(round === 0 && earlier !== undefined));
  while (runs.length < wanted || (wavers() && !isDecided(verdicts())))
    runs.push(await testPatch(suite, patch, { round, vote: runs.length }));

  const passes = verdicts().filter(Boolean).length;
  const solved = 2 * passes > runs.length;
  // The median of the majority, so that one run's stray failure does not set the score.
  const majority = runs
    .filter((run) => run.solved === solved)
    .sort((a, b) => a.failing.length - b.failing.length);
  const passedShown =
    solved ||
    (hidesTests(patch.problem) && (await testPatch(suite, patch, { tests: 'shown', round })).solved);
  return publish(workspace, 'grade', id, {
    ...(majority[(majority.length - 1) >> 1] as TestRun),
    answer_id,
    grader_version: GRADER_VERSION,
    flags: [],
    failure: solved ? null : 'still_failing',
    passed_shown: passedShown,
    runs: runs.length,
    passes,
    wavered: wavers(),
  });
}
