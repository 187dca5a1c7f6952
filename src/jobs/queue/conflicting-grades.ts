// Workers do not share grades, so two workers can grade the same patch. The first grade is kept.
// If the second grade disagrees, the patch is graded again, and several test runs vote on the result.
import { answerIdOf } from '../../schema/attempt.js';
import { gradeId } from '../../schema/ids.js';
import type { RecordBody, Stored } from '../../schema/subjects.js';
import { findRecord } from '../../store/records.js';
import type { PackedRecord } from '../../store/shared/transfer.js';
import type { Workspace } from '../../store/workspace.js';
import type { SpecOf } from '../spec.js';

/** Returns a new grading job if the grade that came back with an attempt contradicts the stored grade. */
export function voteOnConflict(
  workspace: Workspace,
  attempt: Stored<'attempt'>,
  returned: Pick<PackedRecord, 'kind' | 'id' | 'body'>[],
): SpecOf<'grade'> | undefined {
  const { problem_id, id: attempt_id } = attempt;
  const idOf = (round: number): string => gradeId(answerIdOf(attempt), round);
  const first = idOf(0);
  const theirs = returned.find(({ kind, id }) => kind === 'grade' && id === first)?.body as
    | RecordBody<'grade'>
    | undefined;
  const ours = theirs && findRecord(workspace, 'grade', first);
  if (!theirs || !ours || (theirs.solved === ours.solved && !theirs.wavered)) return undefined;
  for (let round = 0; ; round++) {
    const grade = findRecord(workspace, 'grade', idOf(round));
    if (!grade) return { kind: 'grade', problem_id, attempt_id, round, grade_runs: 1, needs_vote: true };
    if (grade.wavered) return undefined;
  }
}
