// Takes DevEval's function bodies through the product: add, select, corrupt, and eval with replay.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { groupBy } from '../../../src/core/collections.js';
import { add, corrupt, type StageOptions, select, sweep } from '../../../src/index.js';
import { checkNone, printTable } from '../engine/setup.js';
import { PACKAGES } from './packages.js';

export const SET = 'deveval';

interface Task {
  task_id: string;
  package: string;
  version: string;
  file_path: string;
  qualified_name: string;
  def_line: number;
  tests: string[];
}

const rowsIn = <T>(bytes: Buffer): T[] =>
  bytes
    .toString()
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

const repoOf = (task: Task): string => task.package.toLowerCase();

function testFilesOf(task: Task): string[] {
  const { without } = PACKAGES[repoOf(task)] ?? { without: /^/ };
  return task.tests.flatMap((id) => id.split('::', 1)).filter((file) => !without?.test(file));
}

function writeRows(path: string, rows: object[]): string {
  writeFileSync(path, rows.map((row) => `${JSON.stringify(row)}\n`).join(''));
  return path;
}

/** A second call does only the work that is missing. `only` names some of the packages. */
export async function gradeDevEval(
  folder: string,
  stage: StageOptions & { workspace: string },
  only: string[],
): Promise<void> {
  const tasks = rowsIn<Task>(readFileSync(join(folder, 'tasks.jsonl'))).filter(
    (task) => testFilesOf(task).length > 0 && (only.length === 0 || only.includes(repoOf(task))),
  );
  for (const [name, own] of groupBy(tasks, repoOf)) {
    const { needs = '', python } = PACKAGES[name] ?? {};
    const added = await add({
      ...stage,
      sources: [`pypi:${name}==${own[0]?.version}`],
      name,
      python,
      install: `pip install -e . 'pytest<8' 'setuptools<70' ${needs}`.trim(),
      testCommand: `python -m pytest ${[...new Set(own.flatMap(testFilesOf))].sort().join(' ')}`,
      baselineRuns: 2,
      testTimeout: 60,
    });
    checkNone(added.failures);
  }
  const placeOf = (task: Task): object => ({
    repo: repoOf(task),
    path: task.file_path,
    qualname: task.qualified_name,
  });
  const set = [SET, ...only].join('-');
  const wanted = writeRows(
    join(stage.workspace, `${set}-functions.jsonl`),
    tasks.map((task) => ({ ...placeOf(task), line: task.def_line })),
  );
  // A property and its setter have the same name, so the line decides. A task's line may be that of a decorator.
  const sql = `SELECT arg_min(function_id, abs(start_line - line)) AS function_id
    FROM functions JOIN read_json($file) USING (repo, path, qualname) GROUP BY repo, path, qualname`;
  await select({ ...stage, set, sql, params: { file: wanted } });
  const made = await corrupt({ ...stage, set, method: 'remove', minFailing: 1 });
  checkNone(made.failures);
  console.log(`${made.problems} problems from ${tasks.length} tasks.`);

  const byId = new Map(tasks.map((task) => [task.task_id, task]));
  const answers = rowsIn<{ agent: string; task_id: string; completion: string }>(
    gunzipSync(readFileSync(join(folder, 'completions.jsonl.gz'))),
  ).flatMap(({ agent, task_id, completion }) => {
    const task = byId.get(task_id);
    return task ? { agent, ...placeOf(task), sample: 0, body: completion } : [];
  });
  const file = writeRows(join(stage.workspace, `${set}-answers.jsonl`), answers);
  const { runs, failures } = await sweep({
    ...stage,
    set,
    agents: [`replay:${file}`],
    verdictOnly: true,
    gradeRuns: 1,
  });
  checkNone(failures);
  printTable(
    runs.map(({ agent, graded, solved, errors, not_applied }) => ({
      agent,
      graded,
      solved,
      errors,
      not_applied,
    })),
  );
}
