// Exports instances in SWE-smith's format, in which the patch adds the bug instead of fixing it.
import { renameSync } from 'node:fs';
import { basename, join, parse, resolve } from 'node:path';
import { sqlName } from '../db/connection.js';
import { writeUserParquet } from '../db/user-parquet.js';
import { unifiedDiff } from '../grading/patch.js';
import { namedSet } from '../pipeline/select/sets.js';
import { gradedTests } from '../pytest/suite.js';
import { draftPath, writeAtomically } from '../store/atomic.js';
import { prepareOutput, reposFolders, writeUnnamed } from '../store/outputs.js';
import type { Workspace } from '../store/workspace.js';
import { datasetCard } from './dataset-card.js';
import type { Exporter } from './format.js';
import { asJsonLines, writeFolder, writeInto } from './layout.js';
import {
  agentTree,
  idsAt,
  notesOnRepos,
  problemsOfSet,
  type SetProblem,
  statementOf,
  writeRepos,
} from './set-problems.js';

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
  weight: 'DOUBLE',
  python_version: 'TEXT',
  requirements: 'TEXT[]',
  test_command: 'TEXT',
};

/** A user's own column gets a prefix if the format has a field of the same name. */
const fieldOf = (name: string): string =>
  Object.keys(FIELDS).some((field) => field.toLowerCase() === name) ? `own_${name}` : name;

function instanceOf(
  workspace: Workspace,
  one: SetProblem,
  created_at: string,
): { patch: string; hide_patch: string; [field: string]: unknown } {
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
    created_at,
    problem_statement: statementOf(one),
    method: problem.method,
    n_corruptions: problem.targets.length,
    difficulty: row.difficulty,
    stratum: row.stratum,
    weight: row.weight,
    python_version: environment.python_version,
    requirements: environment.frozen,
    test_command: baseline.command,
    ...Object.fromEntries(own.map((column) => [fieldOf(column.name), row[column.name]])),
  };
}

export const exportSweSmith: Exporter = async (request) => {
  const { workspace } = request.stage;
  const [set, problems] = [namedSet(workspace, request.set), await problemsOfSet(request)];
  const instances = problems.map((one) => instanceOf(workspace, one, set.created_at));
  const own = (problems[0]?.own ?? []).map(({ name, type }) => [fieldOf(name), type] as const);
  const columns = [...Object.entries(FIELDS), ...own]
    .map(([name, type]) => `${sqlName(name)} ${type}`)
    .join(', ');
  const garbled = instances.filter(({ patch, hide_patch }) => (patch + hide_patch).includes('\uFFFD')).length;
  const notes = [
    garbled > 0 &&
      `${garbled} of the patches will not apply, because the code contains bytes that are not UTF-8. Use --format harbor, which keeps every byte.`,
    ...notesOnRepos(workspace, problems),
  ].filter((note) => note !== false);
  const { dir, name, ext } = parse(resolve(request.out));
  const [beside, inside] = reposFolders(name);
  if (!/^\.(jsonl|parquet)$/i.test(ext)) {
    await writeFolder(request.out, async (folder) => {
      writeInto(folder, 'instances.jsonl', asJsonLines(instances));
      await writeUserParquet(join(folder, 'instances.parquet'), columns, instances);
      const card = datasetCard(workspace, set, problems, { data: 'instances.parquet', repos: inside });
      writeInto(folder, 'README.md', card);
      writeRepos(join(folder, inside), problems);
    });
    return { paths: [resolve(request.out)], problems: problems.length, notes };
  }
  const path = prepareOutput(request.out);
  await writeFolder(join(dir, beside), (folder) => writeRepos(folder, problems));
  if (/jsonl/i.test(ext)) writeAtomically(path, asJsonLines(instances));
  else {
    const draft = draftPath(path);
    await writeUserParquet(draft, columns, instances);
    renameSync(draft, path);
  }
  const text = datasetCard(workspace, set, problems, { data: basename(path), repos: beside });
  const card = writeUnnamed(workspace, join(dir, `${name}.card.md`), text);
  return {
    paths: [path, card.path, join(dir, beside)],
    problems: problems.length,
    notes: [...notes, ...card.notes],
  };
};
