// Imports instances for analysis. None of their code is built or run.
import { groupBy, tally } from '../../core/collections.js';
import { BreakpointError } from '../../core/errors.js';
import { compareText } from '../../core/hash.js';
import { startTask } from '../../core/progress.js';
import { withScratchFolder } from '../../core/scratch.js';
import { counted } from '../../core/wording.js';
import { putTables } from '../../db/parquet.js';
import { readRows } from '../../db/read.js';
import { notify, type RepoFailure, type Stage } from '../../pipeline/stage.js';
import { TASK_TABLES } from '../../schema/task.js';
import { listRecords } from '../../store/records.js';
import { type ImportedSet, publishImport, type SetToImport } from '../problems/imported-set.js';
import type { RepoMap } from '../problems/repo-map.js';
import type { Instance } from './instances.js';
import { type CodeSource, measuredCode } from './measured-code.js';
import { type CodeChoices, codeFinder } from './task-code.js';
import { type TaskRows, taskMapper, withoutCode } from './task-rows.js';

/** If the code cannot be fetched, the tasks are still imported, but without their functions. */
async function mapRepo(
  stage: Stage,
  instances: Instance[],
  choices: CodeChoices,
  failures: RepoFailure[],
): Promise<TaskRows[]> {
  const repo = instances[0]?.repo as string;
  const advance = startTask(stage.onEvent, `${repo}: matching patches to the code`, instances.length);
  const rows: TaskRows[] = [];
  const keepWithoutCode = (affected: Instance[], error: unknown): void => {
    stage.signal.throwIfAborted();
    if (!(error instanceof BreakpointError)) throw error;
    if (!failures.some((failure) => failure.repo === repo))
      failures.push({ repo, message: error.message, is_bad_input: error.name === 'InputError' });
    for (const instance of affected) rows.push(withoutCode(instance, 'its code could not be fetched'));
  };
  await withScratchFolder(async (scratch) => {
    const find = codeFinder(stage, repo, choices, scratch);
    const sourced: [Instance, CodeSource][] = [];
    for (const instance of instances) {
      const found = await find(instance).catch((error: unknown) => keepWithoutCode([instance], error));
      if (typeof found === 'string') rows.push(withoutCode(instance, found));
      else if (found) sourced.push([instance, found]);
    }
    for (const sharing of groupBy(sourced, ([, source]) => source.label).values()) {
      stage.signal.throwIfAborted();
      const [source, own] = [sharing[0]?.[1] as CodeSource, sharing.map(([instance]) => instance)];
      const code = await measuredCode(stage, repo, source).catch((error: unknown) =>
        keepWithoutCode(own, error),
      );
      if (code) for (const mapped of own.map(taskMapper(code, source))) rows.push(mapped);
      advance(own.length);
    }
  });
  advance(instances.length);
  return rows;
}

export async function importTasks(
  stage: Stage,
  set: SetToImport,
  instances: Instance[],
  { repos, mayClone, isPatchOnly }: { repos: RepoMap; mayClone: boolean; isPatchOnly: boolean },
  failures: RepoFailure[],
): Promise<ImportedSet> {
  const { workspace } = stage;
  const added = listRecords(workspace, 'repo');
  const rows: TaskRows[] = [];
  for (const [repo, own] of groupBy(instances, (instance) => instance.repo)) {
    const names = [repo, repo.split('/').at(-1) as string];
    const choices = {
      given: repos.find(...names)?.source,
      copy: set.copyOf(repo),
      added: added.filter(({ name }) => names.includes(name)),
      mayClone,
    };
    const mapped = isPatchOnly
      ? own.map((instance) => withoutCode(instance, 'it was imported with --patch-only'))
      : await mapRepo(stage, own, choices, failures);
    for (const row of mapped) rows.push(row);
  }
  rows.sort((a, b) => compareText(a.task.problem_id, b.task.problem_id));
  const [stored] = await readRows<Record<'tasks' | 'exact' | 'lost' | 'statements' | 'tests', number>>(
    workspace,
    `SELECT count(*) AS tasks, count(*) FILTER (match = 'exact') AS exact, count(*) FILTER (match = 'none') AS lost,
       count(problem_statement) AS statements, count(test_lines_added) AS tests
     FROM stored.current_tasks WHERE set_name = $set`,
    { set: set.name },
  );
  const isNew = await set.freeze('tasks', []);
  const matches = tally(rows.map(({ task }) => task.match));
  const statements = instances.filter(({ statement }) => statement !== null).length;
  const tests = instances.filter(({ testChanges }) => testChanges !== null).length;
  // A network failure, a missing --repo or a file with fewer columns must not remove features that an earlier import gave to the tasks.
  if (
    stored?.tasks &&
    (failures.length || (matches.exact ?? 0) < stored.exact || (matches.none ?? 0) > stored.lost)
  )
    notify(
      stage,
      `The set "${set.name}" was not changed, because this import found less of its code than the previous import did.${isPatchOnly ? ' Leave out --patch-only, or choose a new name with --set.' : ''}`,
    );
  else if (stored && (statements < stored.statements || tests < stored.tests))
    notify(
      stage,
      `The set "${set.name}" was not changed, because this file has fewer statements or test patches than the previous import had.`,
    );
  else {
    const tables = await putTables(workspace, TASK_TABLES, {
      tasks: rows.map(({ task }) => task),
      task_functions: rows.flatMap(({ functions }) => functions),
    });
    await publishImport(workspace, 'task_import', { set_name: set.name, tables });
  }
  const lost = rows.filter(({ task }) => task.match === 'none');
  return {
    format: [...new Set(instances.map(({ method }) => method))].join(' and '),
    in_file: instances.length,
    problems: instances.length,
    added: isNew ? instances.length : 0,
    ...(!isPatchOnly && { matches }),
    rejected: [],
    notes: [
      `${isPatchOnly ? 'No code was fetched, so the tasks have no functions' : `Functions were found for ${counted(rows.filter(({ functions }) => functions.length).length, 'task')}`}. These tasks are for analysis, and eval does not run them.`,
      statements < instances.length &&
        `${counted(instances.length - statements, 'task has', 'tasks have')} no problem_statement, so the features of the statement are NULL there.`,
      !isPatchOnly &&
        lost[0] &&
        `${counted(lost.length, 'task')} could not be matched to any code, so only the patch was measured. One example is ${lost[0].task.problem_id}: ${lost[0].task.reason}. The view "tasks" gives each reason. Use --repo to say where the code is.`,
    ].filter((note) => typeof note === 'string'),
  };
}
