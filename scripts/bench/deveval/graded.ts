// Takes DevEval's function bodies through the product: add, select, corrupt, and eval with replay.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { groupBy } from '../../../src/core/collections.js';
import { add, corrupt, select, sql, sweep } from '../../../src/index.js';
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

/** A second call does only the work that is missing. */
export async function gradeDevEval(folder: string, workspace: string): Promise<void> {
  const tasks = rowsIn<Task>(readFileSync(join(folder, 'tasks.jsonl'))).filter(
    (task) => testFilesOf(task).length > 0,
  );
  for (const [name, own] of groupBy(tasks, repoOf)) {
    const { needs = '', python } = PACKAGES[name] ?? {};
    const added = await add({
      workspace,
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
  const set = SET;
  const wanted = writeRows(
    join(workspace, `${set}-functions.jsonl`),
    tasks.map((task) => ({ ...placeOf(task), line: task.def_line })),
  );
  // A property and its setter have the same name, so the line decides. A task's line may be that of a decorator.
  const query = `SELECT arg_min(function_id, abs(start_line - line)) AS function_id
    FROM functions JOIN read_json($file) USING (repo, path, qualname) GROUP BY repo, path, qualname`;
  await select({ workspace, set, sql: query, params: { file: wanted } });
  const made = await corrupt({ workspace, set, method: 'remove', minFailing: 1 });
  checkNone(made.failures);
  console.log(`${made.problems} problems from ${tasks.length} tasks.`);

  const byId = new Map(tasks.map((task) => [task.task_id, task]));
  const answers = rowsIn<{ agent: string; task_id: string; completion: string }>(
    gunzipSync(readFileSync(join(folder, 'completions.jsonl.gz'))),
  ).flatMap(({ agent, task_id, completion }) => {
    const task = byId.get(task_id);
    return task ? { agent, ...placeOf(task), sample: 0, body: completion } : [];
  });
  const file = writeRows(join(workspace, `${set}-answers.jsonl`), answers);
  const { runs, failures } = await sweep({
    workspace,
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

const FIRST_AND_LATER = `SELECT a.solved AS "first verdict", count(*) AS answers, count_if(a.solved = b.solved) AS "the whole suite agrees"
  FROM test_runs a JOIN test_runs b USING (patch_id, vote) WHERE a.round = 0 AND b.round = 1 AND vote = 0 GROUP BY ALL ORDER BY ALL`;

/** Grades the answers to some problems again, each with a fresh run of the whole suite. Ids are hashes, so their order is random. */
export async function checkVerdicts(workspace: string): Promise<void> {
  const set = `${SET}-check`;
  await select({
    workspace,
    set,
    sql: `SELECT problem_id FROM problems WHERE set_name = '${SET}' ORDER BY 1 LIMIT 16`,
  });
  const agents = [`replay:${join(workspace, `${SET}-answers.jsonl`)}`];
  checkNone((await sweep({ workspace, set, agents, gradeRuns: 1 })).failures);
  printTable((await sql({ workspace, query: FIRST_AND_LATER })).rows);
}
