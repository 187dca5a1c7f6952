// Records to rows of the index.
import { BreakpointError } from '../core/errors.js';
import { RECORD_SCHEMAS, type RecordKind } from '../core/records.js';
import { listFiled, type RecordKey } from '../store/inbox.js';
import { readRecord } from '../store/records.js';
import type { Workspace } from '../store/workspace.js';
import { appendRows } from './append.js';
import { type Connection, sqlString } from './connection.js';
import { parquetSource } from './parquet.js';
import type { Rows } from './stored/part.js';
import { ROWS_OF, TABLES } from './tables.js';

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
  return ROWS_OF[kind](record, workspace);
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
  if (keys.some(({ kind }) => kind === 'repo' || kind === 'analysis'))
    await connection.run(
      'DELETE FROM stored.scores; INSERT INTO stored.scores BY NAME FROM difficulty_scores',
    );
}
