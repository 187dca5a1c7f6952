// Records to rows of the index.
import { BreakpointError } from '../core/errors.js';
import { RECORD_SCHEMAS, type RecordKind, type Stored } from '../core/records.js';
import { listFiled, type RecordKey } from '../store/inbox.js';
import { readRecord } from '../store/records.js';
import type { Workspace } from '../store/workspace.js';
import { appendRows } from './append.js';
import { type Connection, sqlString } from './connection.js';
import { parquetSource } from './parquet.js';
import { TABLES } from './tables.js';

type Rows = Record<string, object[]>;

const ROWS_OF: { [K in RecordKind]: (record: Stored<K>) => Rows } = {
  repo: (repo) => ({ repos: [repo] }),
  analysis: (analysis) => ({ analyses: [analysis] }),
  environment: (environment) => ({
    environments: [{ ...environment, frozen: environment.frozen.join('\n') }],
  }),
  baseline: (baseline) => ({
    baselines: [baseline],
    tests: baseline.tests.map((test, position) => ({
      ...test,
      environment_id: baseline.id,
      position,
      test_id: test.id,
    })),
  }),
  setup_failure: (failure) => ({ setup_failures: [failure] }),
  trace: (trace) => ({ traces: trace.completed ? [trace] : [] }),
  screening: ({ id, environment_id, functions }) => ({
    screenings: functions.map((row) => ({ ...row, id, environment_id })),
  }),
  set: (set) => ({
    sets: [{ ...set, selection: JSON.stringify(set.selection) }],
    members: set.members.map((member) => ({ ...member, set_name: set.name })),
  }),
  candidate: (candidate) => ({
    candidates: [
      {
        ...candidate,
        n_corruptions: candidate.targets.length,
        function_id: candidate.targets[0]?.function_id,
      },
    ],
  }),
  dataset: (dataset) => ({
    datasets: [dataset],
    dataset_entries: dataset.entries.map((entry) => ({ ...entry, dataset_id: dataset.id })),
  }),
  run: (run) => ({
    runs: [{ ...run, ...run.agent }],
    plans: run.plan.map((planned) => ({ ...planned, run: run.name })),
  }),
  attempt: (attempt) => ({
    attempts: [
      {
        ...attempt,
        ...attempt.usage,
        submissions: attempt.submissions.length,
        notes: attempt.notes.join('\n') || null,
      },
    ],
  }),
  attempt_error: (error) => ({ attempt_errors: [{ ...error, ...error.usage }] }),
  grade: (grade) => ({ grades: [{ ...grade, still_failing: grade.failing.length }] }),
};

/** Bounds memory when a large workspace is rebuilt. */
const RECORDS_PER_BATCH = 5000;

export function listAllFiled(workspace: Workspace): RecordKey[] {
  return Object.keys(RECORD_SCHEMAS).flatMap((kind) => listFiled(workspace, kind));
}

async function ingestOne<K extends RecordKind>(
  connection: Connection,
  workspace: Workspace,
  kind: K,
  id: string,
): Promise<Rows> {
  const record = readRecord(workspace, kind, id);
  const { tables = {} } = record as { tables?: Record<string, string> };
  const owner = `${sqlString(id)} AS ${kind}_id`;
  for (const [table, hash] of Object.entries(tables)) {
    if (!Object.hasOwn(TABLES, table))
      throw new BreakpointError(`The ${kind} record ${id} holds an unknown table, ${table}.`);
    await connection.run(
      `INSERT INTO stored.${table} BY NAME SELECT ${owner}, * FROM ${parquetSource(workspace, hash)}`,
    );
  }
  return ROWS_OF[kind](record);
}

export async function ingest(connection: Connection, workspace: Workspace, keys: RecordKey[]): Promise<void> {
  for (let start = 0; start < keys.length; start += RECORDS_PER_BATCH) {
    const batch: Rows[] = [];
    for (const { kind, id } of keys.slice(start, start + RECORDS_PER_BATCH)) {
      if (!Object.hasOwn(ROWS_OF, kind)) {
        throw new BreakpointError(
          `The workspace holds a "${kind}" record, which this release cannot read. Upgrade breakpoint-workbench.`,
        );
      }
      batch.push(await ingestOne(connection, workspace, kind as RecordKind, id));
    }
    for (const table of Object.keys(TABLES)) {
      await appendRows(
        connection,
        'stored',
        table,
        batch.flatMap((rows) => rows[table] ?? []),
      );
    }
  }
}
