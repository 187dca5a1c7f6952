// A problem as a row in SWE-smith's format, in which the patch adds the bug instead of fixing it.
import { sqlName } from '../db/connection.js';
import { unifiedDiff } from '../grading/patch.js';
import { gradedTests } from '../pytest/suite.js';
import type { Workspace } from '../store/workspace.js';
import { agentTree, idsAt, type SetProblem, statementOf } from './set-problems.js';

const FIELDS: Record<string, string> = {
  instance_id: 'TEXT',
  repo: 'TEXT',
  patch: 'TEXT',
  FAIL_TO_PASS: 'TEXT[]',
  PASS_TO_PASS: 'TEXT[]',
  HELD_OUT: 'TEXT[]',
  hide_patch: 'TEXT',
  hidden_files: 'TEXT[]',
  base_commit: 'TEXT',
  image_name: 'TEXT',
  created_at: 'TEXT',
  problem_statement: 'TEXT',
  method: 'TEXT',
  n_corruptions: 'INT',
  difficulty: 'DOUBLE',
  stratum: 'TEXT',
  split: 'TEXT',
  weight: 'DOUBLE',
  python_version: 'TEXT',
  requirements: 'TEXT[]',
  test_command: 'TEXT',
};

/** A user's own column gets a prefix if the format has a field of the same name. */
const fieldOf = (name: string): string =>
  Object.keys(FIELDS).some((field) => field.toLowerCase() === name) ? `own_${name}` : name;

type Instance = { patch: string; hide_patch: string; [field: string]: unknown };

function instanceOf(workspace: Workspace, one: SetProblem): Instance {
  const { problem, repo, name, tree, baseline, environment, row, own } = one;
  const failing = new Set(problem.failing);
  const corrupted = tree.withEdits(problem.edits);
  const shown = agentTree(workspace, one);
  const hiddenFiles = shown.changesSince(corrupted).filter((path) => !shown.has(path));
  return {
    // If results with this id are imported later, they are matched to the problem and its features.
    instance_id: problem.id,
    repo: name,
    patch: unifiedDiff(tree, corrupted).toString(),
    FAIL_TO_PASS: idsAt(baseline, problem.failing),
    PASS_TO_PASS: idsAt(
      baseline,
      gradedTests(baseline).filter((position) => !failing.has(position)),
    ),
    HELD_OUT: idsAt(baseline, problem.held_out),
    hide_patch: unifiedDiff(corrupted.without(...hiddenFiles), shown).toString(),
    hidden_files: hiddenFiles,
    base_commit: repo.commit ?? repo.snapshot,
    image_name: `breakpoint.${repo.environment_id}`,
    created_at: one.selectedAt,
    problem_statement: statementOf(one),
    method: problem.method,
    n_corruptions: problem.targets.length,
    difficulty: row.difficulty,
    stratum: row.stratum,
    split: row.split,
    weight: row.weight,
    python_version: environment.python_version,
    requirements: environment.frozen,
    test_command: baseline.command,
    ...Object.fromEntries(own.map((column) => [fieldOf(column.name), row[column.name]])),
  };
}

/**
 * The rows, and their columns as in CREATE TABLE. `features` gives the type of further columns of the view `problems`.
 * Those that have a value are added.
 */
export function instancesOf(
  workspace: Workspace,
  problems: SetProblem[],
  features: ReadonlyMap<string, string> = new Map(),
): { columns: string; instances: Instance[] } {
  const own = problems[0]?.own ?? [];
  const further = [...features].filter(
    ([name]) =>
      fieldOf(name) === name &&
      !own.some((column) => column.name === name) &&
      problems.some(({ row }) => row[name] !== null),
  );
  const columns = [
    ...Object.entries(FIELDS),
    ...further,
    ...own.map(({ name, type }) => [fieldOf(name), type] as const),
  ];
  return {
    columns: columns.map(([name, type]) => `${sqlName(name)} ${type}`).join(', '),
    instances: problems.map((one) => ({
      ...instanceOf(workspace, one),
      ...Object.fromEntries(further.map(([name]) => [name, one.row[name]])),
    })),
  };
}

export function notesOnPatches(instances: Instance[], advice: string): string[] {
  const garbled = instances.filter(({ patch, hide_patch }) => (patch + hide_patch).includes('\uFFFD')).length;
  return garbled > 0
    ? [
        `${garbled} of the patches will not apply, because the code contains bytes that are not UTF-8. ${advice}`,
      ]
    : [];
}
