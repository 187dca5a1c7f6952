// Grades the answer of an attempt.

import type { PooledSuite } from '../pytest/suite.js';
import { filesOfTests } from '../pytest/watch.js';
import type { Tree } from '../repos/tree.js';
import { answerIdOf } from '../schema/attempt.js';
import { gradeId, patchId } from '../schema/ids.js';
import type { Grade, Problem, Stored } from '../schema/subjects.js';
import { GRADER_VERSION } from '../schema/versions.js';
import { findRecord, publish, readRecord } from '../store/records.js';
import { failureOf } from './failure.js';
import { changesOf, permittedPart } from './permitted.js';
import { recalledShare } from './recall.js';
import { applyRule } from './rules.js';
import { hidesTests, shownSuite } from './shown.js';
import { isOriginal, isTampering, type Patch, type TestRun, testPatch } from './test-run.js';
import { DEFAULT_RUNS, isDecided } from './vote.js';

export type AnsweredAttempt = Pick<
  Stored<'attempt'>,
  'problem_id' | 'mode' | 'answer' | 'edits' | 'patch_id'
>;

const answerIn = (shown: Tree, attempt: AnsweredAttempt): Tree =>
  shown.without(...(attempt.answer?.removed ?? [])).withEdits((attempt.answer ?? attempt).edits);

/**
 * Returns two patches. The first is the graded part of the answer. The second is the part that would be graded if the
 * agent were allowed to change all of the source.
 */
async function patchesOf(
  shown: PooledSuite,
  problem: Problem,
  attempt: AnsweredAttempt,
  answer: Tree,
): Promise<[Patch, Patch]> {
  const named = attempt.mode === 'discovery' ? [] : problem.targets;
  const part = await permittedPart(shown, named, answer);
  const whole = named.length > 0 && part.notes.length > 0 ? await permittedPart(shown, [], answer) : part;
  return [
    { problem, edits: part.tree.editsSince(shown.tree) },
    { problem, edits: whole.tree.editsSince(shown.tree) },
  ];
}

/** The result is already known for two trees. The corrupted tree fails, and the original tree passes. */
function knownVerdict(suite: PooledSuite, patch: Patch): boolean | undefined {
  return patch.edits.length === 0 ? false : isOriginal(suite, patch) || undefined;
}

/**
 * Flags raised by the text of a patch that passes, for example if it contains a table of the tests' expected answers.
 */
async function signsIn(suite: PooledSuite, patch: Patch): Promise<string[]> {
  if (isOriginal(suite, patch)) return [];
  const { tree } = suite;
  const { problem, edits } = patch;
  const corrupted = tree.withEdits(problem.edits);
  const inTree = (paths: string[]): string[] => [...new Set(paths)].filter((path) => tree.has(path));
  return applyRule(
    suite,
    'signs',
    changesOf(corrupted, corrupted.withEdits(edits)),
    inTree([...problem.edits, ...edits].map(({ path }) => path)).map((path) => tree.read(path)),
    filesOfTests(suite, problem.failing),
  );
}

/**
 * A verdict is final once `least` runs agree. If the runs disagree with each other or with an earlier round, more runs
 * are made and the majority decides. With `isVerdictOnly`, each run stops at its first failing test.
 */
export async function gradeAttempt(
  suite: PooledSuite,
  attempt: AnsweredAttempt,
  { least = DEFAULT_RUNS, round = 0, needsVote = false, isVerdictOnly = false } = {},
): Promise<Grade> {
  const { workspace } = suite;
  const answer_id = answerIdOf(attempt);
  const id = gradeId(answer_id, round);
  const stored = findRecord(workspace, 'grade', id);
  if (stored) return stored;
  const problem = readRecord(workspace, 'candidate', attempt.problem_id);
  const shown = shownSuite(suite, problem);
  const answer = answerIn(shown.tree, attempt);
  const [patch, whole] = await patchesOf(shown, problem, attempt, answer);

  const before = round === 0 ? undefined : findRecord(workspace, 'grade', gradeId(answer_id, round - 1));
  const earlier = round === 0 ? knownVerdict(suite, patch) : before?.solved;
  const runs: TestRun[] = [];
  const verdicts = (): boolean[] => runs.map(({ solved }) => solved);
  const wavers = (): boolean =>
    needsVote || new Set([...verdicts(), ...(earlier === undefined ? [] : [earlier])]).size > 1;
  // If the result is already known from the baseline or from the run that confirmed the problem, that run counts too.
  const known = Number(round === 0 && earlier !== undefined);
  const wanted = Math.max(1, least - known);
  const hasTampered = (): boolean => runs.some(({ flags }) => flags?.some(isTampering));
  // One run that shows tampering is enough, so no more runs are made.
  while (!hasTampered() && (runs.length < wanted || (wavers() && !isDecided(verdicts()))))
    runs.push(
      await testPatch(suite, patch, {
        round,
        vote: runs.length,
        tests: isVerdictOnly ? 'until_failure' : 'all',
      }),
    );

  const passes = verdicts().filter(Boolean).length;
  const solved = !hasTampered() && 2 * passes > runs.length;
  // Use the median run of the majority, so that a random failure in one run does not decide the score.
  const majority = runs
    .filter((run) => run.solved === solved)
    .sort((a, b) => a.failing.length - b.failing.length);
  const run = (hasTampered() ? runs.at(-1) : majority[(majority.length - 1) >> 1]) as TestRun;
  const passedShown =
    solved || (hidesTests(problem) && (await testPatch(suite, patch, { tests: 'shown', round })).solved);
  const wholeRun =
    solved || isVerdictOnly || patchId(whole) === run.patch_id
      ? undefined
      : await testPatch(suite, whole, { round });
  const flags = [
    ...new Set([...runs, wholeRun].flatMap((one) => one?.flags ?? [])),
    ...(solved ? await signsIn(suite, patch) : []),
  ];
  const isSolvedWhole = wholeRun?.solved ?? false;
  return publish(workspace, 'grade', id, {
    ...run,
    answer_id,
    grader_version: GRADER_VERSION,
    flags,
    failure: solved ? null : await failureOf(suite, { patch, run, flags, passedShown, isSolvedWhole }),
    passed_shown: passedShown,
    recalled: await recalledShare(problem, suite.tree, shown.tree, answer),
    runs: runs.length,
    passes,
    agreeing: majority.length + known + (before?.solved === solved ? (before.agreeing ?? before.runs) : 0),
    wavered: !hasTampered() && wavers(),
  });
}
