// A problem and a patch in, a verdict out. Nothing of the agent's session comes along: the tree is made anew.
import { contentId } from '../core/ids.js';
import type { FileEdit, Grade, Problem, Repo } from '../core/records.js';
import { runWholeSuite, type Suite } from '../pytest/suite.js';
import { withLock } from '../store/lock.js';
import { findRecord, publish } from '../store/records.js';

/** Tests and configuration always come from the snapshot. */
export function isEditable(repo: Repo, path: string): boolean {
  return repo.source_files.includes(path);
}

export function gradeId(problem: Problem, edits: FileEdit[]): string {
  return contentId('grade', { problem: problem.id, edits });
}

/** Identical patches are graded once. */
export function gradeEdits(suite: Suite, problem: Problem, edits: FileEdit[]): Promise<Grade> {
  const { workspace, repo } = suite;
  const id = gradeId(problem, edits);
  const gradeOnce = async (): Promise<Grade> => {
    const known = findRecord(workspace, 'grade', id);
    if (known) return known;
    const permitted = edits.filter((edit) => isEditable(repo, edit.path));
    const result = await runWholeSuite(suite, suite.tree.withEdits([...problem.edits, ...permitted]));
    return publish(workspace, 'grade', id, {
      ...result,
      problem_id: problem.id,
      solved: result.failing.length === 0,
      score: 1 - Math.min(1, result.failing.length / problem.failing.length),
      sandbox: suite.sandbox,
    });
  };
  return withLock(workspace, `grade-${id}`, gradeOnce, suite.signal);
}
