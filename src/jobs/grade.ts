import { gradeAttempt } from '../grading/grade.js';
import type { Grade } from '../schema/subjects.js';
import { readRecord } from '../store/records.js';
import { type PooledContext, suiteWithoutCopies } from './pooled-suite.js';
import type { SpecOf } from './spec.js';

export async function gradeJob(
  { problem_id, attempt_id, round, grade_runs, needs_vote, verdict_only }: SpecOf<'grade'>,
  context: PooledContext,
): Promise<Grade> {
  const problem = readRecord(context.workspace, 'candidate', problem_id);
  return gradeAttempt(
    (await suiteWithoutCopies(context, problem)).suite,
    readRecord(context.workspace, 'attempt', attempt_id),
    { round, least: grade_runs, needsVote: needs_vote ?? false, isVerdictOnly: verdict_only ?? false },
  );
}
