import type { Snapshot } from '../../db/explorer/snapshot.js';
import { transcriptIn } from '../../pipeline/transcript/transcript.js';
import { gradeId, testRunId } from '../../schema/ids.js';
import type { Problem } from '../../schema/subjects.js';
import { readBlob } from '../../store/blobs.js';
import { findRecord, readRecord } from '../../store/records.js';
import type { Workspace } from '../../store/workspace.js';
import type { AttemptDetail, SubmissionRow } from '../api.js';
import { HttpError } from '../reply.js';
import { diffText } from './diff-text.js';
import { bugOf, findProblem, testsAt } from './problem.js';

type Result = AttemptDetail['result'];

/**
 * Compares the tests that fail after the patch with those that failed before it. Tests that fail after it come first.
 */
async function testsOf(
  snapshot: Snapshot,
  workspace: Workspace,
  problem: Problem,
  { attempt_id, run }: Result,
): Promise<AttemptDetail['tests']> {
  const [current] = await snapshot.rows<{ answer_id: string; round: number; grader_version: number }>(
    'SELECT answer_id, round, grader_version FROM stored.run_attempts WHERE attempt_id = $attempt_id AND run = $run AND score IS NOT NULL',
    { attempt_id, run },
  );
  if (!current) return null;
  const { answer_id, round, grader_version } = current;
  const grade = readRecord(workspace, 'grade', gradeId(answer_id, round, grader_version));
  const votes = Array.from({ length: grade.runs }, (_, vote) =>
    findRecord(
      workspace,
      'test_run',
      testRunId({ ...current, patch_id: grade.patch_id, tests: 'all', vote }),
    ),
  );
  const { failures = [] } = votes.find((run) => String(run?.failing) === String(grade.failing)) ?? {};
  const [before, after] = [new Set(problem.failing), new Set(grade.failing)];
  const { items, total } = testsAt(workspace, problem, [...new Set([...after, ...before])], failures);
  const outcomeOf = (position: number) =>
    after.has(position) ? (before.has(position) ? 'still failing' : 'newly failing') : 'fixed';
  return { items: items.map((test) => ({ ...test, outcome: outcomeOf(test.position) })), total };
}

export async function attemptDetail(
  snapshot: Snapshot,
  { id, run }: { id: string; run?: string | undefined },
  workspace: Workspace,
): Promise<AttemptDetail> {
  const rows = await snapshot.rows<Result>('FROM results WHERE attempt_id = $id ORDER BY run', { id });
  // The safety gate's rules belong to a run, so runs that share an attempt can judge it differently.
  const result = rows.find((row) => row.run === run) ?? rows[0];
  if (!result) throw new HttpError(404, `There is no finished attempt "${id}" in this workspace.`);
  const problem = findProblem(workspace, result.problem_id);
  const { patch_id, patch_blob, is_imported } = result;
  const [transcript, submissions, tests] = await Promise.all([
    is_imported && !result.transcript_blob
      ? null
      : snapshot.withConnection((index) => transcriptIn(index, workspace, id)),
    snapshot.rows<SubmissionRow>('FROM submissions WHERE attempt_id = $id ORDER BY submission', { id }),
    problem && patch_id ? testsOf(snapshot, workspace, problem, result) : null,
  ]);
  return {
    result,
    runs: [...new Set(rows.map((row) => row.run))],
    bug: problem ? bugOf(workspace, problem) : null,
    patch: patch_blob ? diffText(readBlob(workspace, String(patch_blob))) : null,
    entries: transcript?.entries ?? [],
    submissions,
    tests,
  };
}
