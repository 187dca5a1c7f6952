// Collects the runs on some sets, with their attempts and grades.
import { groupBy, omit } from '../../core/collections.js';
import { InputError } from '../../core/errors.js';
import { someNames } from '../../core/wording.js';
import { type Connection, sqlString } from '../../db/connection.js';
import { rowsOf } from '../../db/read.js';
import { answerIdOf } from '../../schema/attempt.js';
import { gradeId, IMPORTED_ATTEMPT_ID, testRunId } from '../../schema/ids.js';
import type { RecordBody } from '../../schema/subjects.js';
import type { BundleRecords } from '../../store/bundle.js';
import { listRecords, readRecord } from '../../store/records.js';
import type { RecordRef } from '../../store/references.js';
import { revisionsOf } from '../../store/revisions.js';
import type { Workspace } from '../../store/workspace.js';
import { addRecords } from './set-records.js';

/** The rows that one file of results gave to one set. */
export interface ImportedPart {
  record: RecordBody<'result_import'>;
  rows: Record<string, unknown>[];
}

interface SetRun {
  set_name: string;
  run: string;
  is_own: boolean;
  is_adaptive: boolean;
  attempts: string[];
}

async function chosenRuns(
  index: Connection,
  sets: string[],
  wanted: string[],
  notes: string[],
): Promise<SetRun[]> {
  const all = await rowsOf<SetRun>(
    index,
    `SELECT set_name, run, bool_and(run_set = set_name) AS is_own, run IN (SELECT run FROM stored.adaptive_runs) AS is_adaptive,
       list(attempt_id) AS attempts
     FROM set_attempts WHERE set_name IN (${sets.map(sqlString)}) GROUP BY set_name, run ORDER BY run, is_own DESC, set_name`,
  );
  const names = [...new Set(all.map(({ run }) => run))];
  if (names.length === 0)
    throw new InputError(`There are no results on ${someNames(sets)}. Leave out --results and --run.`);
  const unknown = wanted.find((run) => !names.includes(run));
  if (unknown !== undefined)
    throw new InputError(
      `There is no run "${unknown}" on ${someNames(sets)}. Use one of: ${someNames(names)}.`,
    );
  const chosen = all.filter(({ run }) => wanted.length === 0 || wanted.includes(run));
  const unusable = chosen.filter(({ is_own, is_adaptive }) => is_adaptive && !is_own);
  if (unusable.length > 0)
    notes.push(
      `These adaptive runs are left out, because their estimates are for another set: ${someNames(unusable.map(({ run }) => run))}.`,
    );
  return chosen.filter((run) => !unusable.includes(run));
}

/** Every grade of the attempts' answers with its test runs, the grades that show a problem to be flaky, and the errors. */
async function outcomesOf(index: Connection, records: BundleRecords): Promise<RecordRef[]> {
  type Verdict = Record<'answer_id' | 'patch_id' | 'problem_id', string> & {
    round: number;
    grader_version: number;
  };
  const attempts = [...records.attempt.values()];
  const answers = new Set(attempts.map(answerIdOf));
  const grades = (
    await rowsOf<Verdict & { wavered: boolean }>(
      index,
      'SELECT answer_id, patch_id, problem_id, round, grader_version, wavered FROM stored.grades',
    )
  ).filter(
    ({ answer_id, problem_id, wavered }) =>
      answers.has(answer_id) || (wavered && records.candidate.has(problem_id)),
  );
  const patches = new Set(
    [...grades, ...attempts.flatMap(({ submissions }) => submissions)].map(({ patch_id }) => patch_id),
  );
  const testRuns = await rowsOf<Verdict & { tests: string; vote: number }>(
    index,
    'SELECT patch_id, tests, round, vote, grader_version FROM stored.test_runs',
  );
  const planned = new Set(
    [...records.run.values()].flatMap(({ plan }) => plan.map(({ attempt_id }) => attempt_id)),
  );
  const errors = await rowsOf<{ id: string; attempt_id: string }>(
    index,
    'SELECT id, attempt_id FROM stored.attempt_errors',
  );
  return [
    ...grades.map((one): RecordRef => ['grade', gradeId(one.answer_id, one.round, one.grader_version)]),
    ...testRuns
      .filter(({ patch_id }) => patches.has(patch_id))
      .map((one): RecordRef => ['test_run', testRunId(one)]),
    ...errors
      .filter(({ attempt_id }) => planned.has(attempt_id))
      .map(({ id }): RecordRef => ['attempt_error', id]),
  ];
}

async function importedParts(
  workspace: Workspace,
  index: Connection,
  runs: SetRun[],
): Promise<ImportedPart[]> {
  const setOf = new Map(runs.flatMap(({ set_name, attempts }) => attempts.map((id) => [id, set_name])));
  const rows = await rowsOf<{ result_import_id: string; attempt_id: string }>(
    index,
    `SELECT x.* EXCLUDE (revision), ${IMPORTED_ATTEMPT_ID} AS attempt_id FROM stored.current_results x
     WHERE run IN (${['NULL', ...runs.map(({ run }) => sqlString(run))]}) ORDER BY run, problem_id, mode, sample`,
  );
  const kept = rows.flatMap((row) =>
    setOf.has(row.attempt_id) ? { ...row, set_name: setOf.get(row.attempt_id) as string } : [],
  );
  return [...groupBy(kept, ({ result_import_id, set_name }) => result_import_id + set_name).values()].map(
    (own) => {
      const { result_import_id, set_name } = own[0] as (typeof kept)[number];
      const record = readRecord(workspace, 'result_import', result_import_id);
      return { record: { ...omit(record, 'id'), set_name, attempts: own.length }, rows: own };
    },
  );
}

/**
 * Adds the records of the runs, and returns the imported results. A run that was made on another set becomes a run of
 * the exported set, with only the attempts on that set's problems.
 */
export async function addResults(
  workspace: Workspace,
  index: Connection,
  records: BundleRecords,
  wanted: string[],
  notes: string[],
): Promise<ImportedPart[]> {
  const sets = [...records.set.values()].map(({ name }) => name);
  const runs = await chosenRuns(index, sets, wanted, notes);
  const parts = groupBy(listRecords(workspace, 'run'), ({ name }) => name);
  const estimates = revisionsOf(workspace, 'estimate');
  for (const [at, { set_name, run, is_own, is_adaptive, attempts }] of runs.entries()) {
    // A run is on one set, so it needs a second name if it counts for both sides of a split.
    const name = runs[at - 1]?.run === run ? `${run}@${set_name}` : run;
    const counted = new Set(attempts);
    for (const { id, ...part } of parts.get(run) ?? []) {
      const plan = part.plan.filter(({ attempt_id }) => is_own || counted.has(attempt_id));
      records.run.set(id + name, { ...part, name, set_name, plan });
      addRecords(
        workspace,
        records,
        plan.map(({ attempt_id }) => ['attempt', attempt_id]),
      );
    }
    const estimate = is_adaptive && estimates.find((one) => one.run === run);
    if (estimate) records.estimate.set(estimate.id, omit(estimate, 'id'));
  }
  addRecords(workspace, records, await outcomesOf(index, records));
  return importedParts(workspace, index, runs);
}
