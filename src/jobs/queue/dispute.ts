// Workers share no grades, so two can grade one patch. The first grade stands, but a second that differs calls a vote.
import type { RecordBody, Stored } from '../../core/records.js';
import { gradeId } from '../../grading/grade.js';
import { findRecord } from '../../store/records.js';
import type { Parcel } from '../../store/shared/courier.js';
import type { Workspace } from '../../store/workspace.js';
import type { SpecOf } from '../spec.js';

/** The job that settles it, if the records that came with an attempt contradict its stored grade. */
export function disputeOver(
  workspace: Workspace,
  { problem_id, edits }: Pick<Stored<'attempt'>, 'problem_id' | 'edits'>,
  returned: Pick<Parcel, 'kind' | 'id' | 'body'>[],
): SpecOf<'grade'> | undefined {
  const idOf = (round: number): string => gradeId({ problem: { id: problem_id }, edits }, round);
  const first = idOf(0);
  const theirs = returned.find(({ kind, id }) => kind === 'grade' && id === first)?.body as
    | RecordBody<'grade'>
    | undefined;
  const ours = theirs && findRecord(workspace, 'grade', first);
  if (!theirs || !ours || (theirs.solved === ours.solved && !theirs.wavered)) return undefined;
  for (let round = 0; ; round++) {
    const grade = findRecord(workspace, 'grade', idOf(round));
    if (!grade) return { kind: 'grade', problem_id, edits, round, grade_runs: 1, is_disputed: true };
    if (grade.wavered) return undefined;
  }
}
