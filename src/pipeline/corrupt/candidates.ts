// Turns the selected functions and their edits into a problem, or into the reason for rejecting them.
import { isTemporary, type Rejection, rejectionOf } from '../../corruptions/rejection.js';
import type { ProblemEdit, TestSplit } from '../../corruptions/request.js';
import type { DatasetEntry } from '../../schema/dataset.js';
import type { Problem } from '../../schema/subjects.js';
import type { PreparedRepo } from './prepared-repo.js';
import type { Selection } from './selectors/selector.js';

/** A rejected candidate has a `problem` only if a run of the whole test suite caused the rejection. */
export type Candidate = { rejection: null; problem: Problem } | { rejection: Rejection; problem?: Problem };

/**
 * A method's result for one target. It is an edit, or a candidate if the method has already run the tests or given up.
 */
export type EditedTarget = ProblemEdit | Candidate;

export type CandidateVerdict = Pick<DatasetEntry, 'problem_id' | 'rejection' | 'is_confirmed'>;

export const verdictOf = ({ rejection, problem }: Candidate): CandidateVerdict => ({
  problem_id: rejection === null ? problem.id : null,
  rejection,
  is_confirmed: problem !== undefined,
});

function judged(problem: Problem | Rejection, minFailing: number): Candidate {
  if (typeof problem === 'string') return { rejection: problem };
  const rejection = rejectionOf(problem.outcome, problem.failing.length, minFailing);
  return rejection ? { rejection, problem } : { rejection: null, problem };
}

const editOf = (edited: EditedTarget): ProblemEdit =>
  'by' in edited ? edited : { by: 'problem', problem_id: (edited.problem as Problem).id };

/** Confirms the edits of all the targets together. */
export async function confirmEdits(
  repo: PreparedRepo,
  edits: EditedTarget[],
  minFailing: number,
  { relation = null, dropsUnnoticed, dropsPrivate }: Partial<Selection> = {},
): Promise<Candidate> {
  if (dropsUnnoticed && edits.length > 1) {
    const alone = await Promise.all(edits.map((edit) => confirmEdits(repo, [edit], 1)));
    const noticed = alone.filter(({ rejection }) => rejection === null);
    return noticed.length ? confirmEdits(repo, noticed, minFailing, { relation }) : (alone[0] as Candidate);
  }
  const candidates = edits.filter((edit) => 'rejection' in edit);
  const rejected = candidates.filter(({ rejection }) => rejection !== null);
  if (rejected[0]) return rejected.find(({ rejection }) => isTemporary(rejection)) ?? rejected[0];
  if (edits.length === 1 && candidates[0]?.problem) return judged(candidates[0].problem, minFailing);
  return judged(
    await repo.executor.run({
      kind: 'confirm',
      ...repo.ids,
      edits: edits.map(editOf),
      relation,
      ...(dropsPrivate && { drops_private: true }),
    }),
    minFailing,
  );
}

/**
 * Holds out the tests that a set declares, and a share of the failing ones. Unfair tests may be left out of the grade,
 * so the failing tests are counted again.
 */
export async function withSplit(
  repo: PreparedRepo,
  whole: Candidate,
  split: TestSplit,
  minFailing = 1,
): Promise<Candidate> {
  if (whole.rejection !== null || (split.declared.length === 0 && split.share === null)) return whole;
  const problem = await repo.executor.run({
    kind: 'confirm',
    ...repo.ids,
    edits: [editOf(whole)],
    relation: null,
    split,
  });
  return typeof problem === 'string' ? { ...whole, rejection: problem } : judged(problem, minFailing);
}
