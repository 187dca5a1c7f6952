import type { Snapshot } from '../../db/explorer/snapshot.js';
import { unifiedDiff } from '../../grading/patch.js';
import { Tree } from '../../repos/tree.js';
import { type Failure, idSchema } from '../../schema/fields.js';
import type { Problem } from '../../schema/subjects.js';
import { findRecord, readRecord } from '../../store/records.js';
import type { Workspace } from '../../store/workspace.js';
import type { Bug, FirstRows, OwnValues, ProblemDetail, TestRow } from '../api.js';
import { HttpError } from '../reply.js';
import { diffText } from './diff-text.js';
import { attemptsWhere, LIST_ROWS } from './prepare.js';
import { placesOf } from './set-order.js';

/** The problem_id of an imported result can be any text, so check it before using it as a file name. */
export const findProblem = (workspace: Workspace, id: string): Problem | undefined =>
  idSchema.safeParse(id).success ? findRecord(workspace, 'candidate', id) : undefined;

export function bugOf(workspace: Workspace, problem: Problem): Bug {
  const repo = readRecord(workspace, 'repo', problem.repo_id);
  const tree = Tree.open(workspace, repo.snapshot);
  return {
    repo: repo.name,
    method: problem.method,
    targets: problem.targets.map((target, at) => ({
      ...target,
      mutator: problem.parts[at]?.mutator ?? null,
      at_import: problem.parts[at]?.at_import ?? false,
    })),
    region:
      problem.relation === 'region'
        ? { dropped: (problem.dropped ?? []).map(({ qualname }) => qualname) }
        : null,
    diff: diffText(unifiedDiff(tree, tree.withEdits(problem.edits))),
  };
}

/** Returns the tests at these positions in the problem's baseline, each with its failure message if one was kept. */
export function testsAt(
  workspace: Workspace,
  problem: Problem,
  positions: number[],
  failures: Failure[],
): FirstRows<TestRow & { position: number }> {
  const { tests } = readRecord(workspace, 'baseline', problem.environment_id);
  const heldOut = new Set(problem.held_out);
  const messages = new Map(failures.map(({ test, message }) => [test, message]));
  const items = positions.slice(0, LIST_ROWS).map((position) => {
    const test_id = tests[position]?.id ?? '';
    return { position, test_id, is_held_out: heldOut.has(position), message: messages.get(test_id) ?? null };
  });
  return { items, total: positions.length };
}

/** Each test has the reason as its message. */
function unfairTests(workspace: Workspace, problem: Problem): ProblemDetail['unfair'] {
  const unfair = problem.unfair ?? [];
  const positions = unfair.map(({ position }) => position);
  const { items, total } = testsAt(workspace, problem, positions, []);
  return {
    items: items.map((test, at) => ({
      ...test,
      message: unfair[at]?.reason ?? null,
      is_graded: unfair[at]?.is_graded ?? true,
    })),
    total,
  };
}

async function ownValuesOf(snapshot: Snapshot, id: string): Promise<OwnValues> {
  if ((await snapshot.rows('FROM own_columns LIMIT 1')).length === 0) return {};
  const [row = {}] = await snapshot.rows<OwnValues>(
    'FROM stored.own_of_problems WHERE "#id" = $id ORDER BY "#set" LIMIT 1',
    { id },
  );
  return Object.fromEntries(Object.entries(row).filter(([name]) => !name.startsWith('#')));
}

export async function problemDetail(
  snapshot: Snapshot,
  { id }: { id: string },
  workspace: Workspace,
): Promise<ProblemDetail> {
  const problem = findProblem(workspace, id);
  const attempts = await attemptsWhere(snapshot, 'problem_id = $id', id);
  const tasks = problem ? [] : await snapshot.rows('SELECT 1 FROM tasks WHERE problem_id = $id', { id });
  if (!problem && attempts.total + tasks.length === 0)
    throw new HttpError(404, `There is no problem "${id}" in this workspace.`);
  return {
    problem_id: id,
    places: await placesOf(snapshot, id),
    bug: problem ? bugOf(workspace, problem) : null,
    is_task: tasks.length > 0,
    own: await ownValuesOf(snapshot, id),
    tests: problem ? testsAt(workspace, problem, problem.failing, problem.failures) : { items: [], total: 0 },
    unfair: problem ? unfairTests(workspace, problem) : { items: [], total: 0 },
    attempts,
  };
}
