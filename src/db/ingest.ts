// Converts records to rows and inserts them into the index.
import { groupBy } from '../core/collections.js';
import { BreakpointError } from '../core/errors.js';
import { FILL_DATES } from '../schema/history.js';
import { RECORD_KINDS, RECORD_SCHEMAS, type RecordKind, TABLES } from '../schema/subjects.js';
import type { RecordReader } from '../schema/table.js';
import { readBlob } from '../store/blobs.js';
import { listFiled, type RecordKey } from '../store/inbox.js';
import { findRecord, readRecord } from '../store/records.js';
import type { Workspace } from '../store/workspace.js';
import { appendRows } from './append.js';
import { type Connection, sqlString } from './connection.js';
import { addOwnColumns } from './own-columns.js';
import { parquetSource } from './parquet.js';
import { fillPredictions } from './predictions.js';

/** Limits memory use when the index of a large workspace is rebuilt. */
const RECORDS_PER_BATCH = 5000;

export function listAllFiled(workspace: Workspace): RecordKey[] {
  return RECORD_KINDS.flatMap((kind) => listFiled(workspace, kind));
}

async function ingestBulkRows(
  connection: Connection,
  workspace: Workspace,
  kind: RecordKind,
  record: { id: string },
): Promise<void> {
  const { id } = record;
  const { tables = {} } = record as { tables?: Record<string, string> };
  const owner = `${sqlString(id)} AS ${kind}_id`;
  for (const [table, hash] of Object.entries(tables)) {
    if (!Object.hasOwn(TABLES, table))
      throw new BreakpointError(`The ${kind} record ${id} holds an unknown table, ${table}.`);
    await connection.run(
      `INSERT INTO stored.${table} BY NAME SELECT ${owner}, * FROM ${parquetSource(workspace, hash)}`,
    );
  }
}

export async function ingest(connection: Connection, workspace: Workspace, keys: RecordKey[]): Promise<void> {
  const read: RecordReader = {
    record: (kind, id) => findRecord(workspace, kind, id),
    blob: (hash) => readBlob(workspace, hash),
  };
  for (const [name, ofKind] of groupBy(keys, (key) => key.kind)) {
    if (!Object.hasOwn(RECORD_SCHEMAS, name)) {
      throw new BreakpointError(
        `The workspace holds a "${name}" record, which this release cannot read. Upgrade breakpoint-workbench.`,
      );
    }
    const kind = name as RecordKind;
    for (let start = 0; start < ofKind.length; start += RECORDS_PER_BATCH) {
      const records = ofKind
        .slice(start, start + RECORDS_PER_BATCH)
        .map(({ id }) => readRecord(workspace, kind, id));
      for (const record of records) await ingestBulkRows(connection, workspace, kind, record);
      for (const [table, { source }] of Object.entries(TABLES)) {
        if (source?.schema !== RECORD_SCHEMAS[kind]) continue;
        await appendRows(
          connection,
          'stored',
          table,
          records.flatMap((record) => source.rowsOf(record as never, read)),
        );
      }
    }
  }
  if (keys.some(({ kind }) => kind === 'repo' || kind === 'analysis'))
    await connection.run(
      'DELETE FROM stored.scores; INSERT INTO stored.scores BY NAME FROM difficulty_scores',
    );
  if (keys.some(({ kind }) => ['repo', 'analysis', 'calibration'].includes(kind)))
    await fillPredictions(connection, workspace);
  if (keys.some(({ kind }) => kind === 'history' || kind === 'candidate')) await connection.run(FILL_DATES);
  await addOwnColumns(connection, new Set(keys.map(({ kind }) => kind)));
}
