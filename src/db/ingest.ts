// Converts records to rows and inserts them into the index.
import { existsSync } from 'node:fs';
import { groupBy } from '../core/collections.js';
import { BreakpointError } from '../core/errors.js';
import { FILL_DATES } from '../schema/history.js';
import { RECORD_KINDS, RECORD_SCHEMAS, type RecordKind, TABLES } from '../schema/subjects.js';
import type { RecordReader } from '../schema/table.js';
import { readBlob } from '../store/blobs.js';
import { listCopies } from '../store/copies.js';
import { DamageError, type Item, nameOf, unlessLost } from '../store/damage.js';
import { keepCopies } from '../store/health.js';
import { inboxPath, listFiled, type RecordKey } from '../store/inbox.js';
import { readRecord } from '../store/records.js';
import type { Workspace } from '../store/workspace.js';
import { appendRows } from './append.js';
import { type Connection, sqlString } from './connection.js';
import { addOwnColumns } from './own-columns.js';
import { withParquet } from './parquet.js';
import { fillPredictions } from './predictions.js';

/** Limits memory use when the index of a large workspace is rebuilt. */
const RECORDS_PER_BATCH = 5000;

/** The records in records/, and those that were deleted from there but have a second copy. */
export function listAllFiled(workspace: Workspace): RecordKey[] {
  return RECORD_KINDS.flatMap((kind) => {
    const filed = listFiled(workspace, kind);
    const ids = new Set(filed.map(({ id }) => id));
    const copied = listCopies(workspace, kind).map((id) => ({ kind, id }));
    return filed.concat(copied.filter((key) => !ids.has(key.id) && !existsSync(inboxPath(workspace, key))));
  });
}

const tablesOf = (record: object): Record<string, string> =>
  (record as { tables?: Record<string, string> }).tables ?? {};

async function ingestBulkRows(
  connection: Connection,
  workspace: Workspace,
  kind: RecordKind,
  record: { id: string },
): Promise<void> {
  const { id } = record;
  const owner = `${sqlString(id)} AS ${kind}_id`;
  for (const [table, hash] of Object.entries(tablesOf(record))) {
    if (!Object.hasOwn(TABLES, table))
      throw new BreakpointError(`The ${kind} record ${id} holds an unknown table, ${table}.`);
    await withParquet(workspace, hash, (source) =>
      connection.run(`INSERT INTO stored.${table} BY NAME SELECT ${owner}, * FROM ${source}`),
    );
  }
}

/** Returns the items that were needed but are lost. The rows that come from them are left out. */
export async function ingest(
  connection: Connection,
  workspace: Workspace,
  keys: RecordKey[],
): Promise<Item[]> {
  const lost = new Map<string, Item>();
  const watching = <T>(work: () => T): T => {
    try {
      return work();
    } catch (error) {
      if (error instanceof DamageError) lost.set(nameOf(error.item), error.item);
      throw error;
    }
  };
  const read: RecordReader = {
    record: (kind, id) => unlessLost(() => watching(() => readRecord(workspace, kind, id))),
    blob: (hash) => watching(() => readBlob(workspace, hash)),
  };
  /** A record goes into the index with all of its tables, or not at all. */
  const readWhole = (kind: RecordKind, id: string): { id: string } => {
    const record = watching(() => readRecord(workspace, kind, id));
    keepCopies(workspace, kind, record);
    for (const hash of Object.values(tablesOf(record))) read.blob(hash);
    return record;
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
        .flatMap(({ id }) => unlessLost(() => readWhole(kind, id)) ?? []);
      for (const record of records) await ingestBulkRows(connection, workspace, kind, record);
      for (const [table, { source }] of Object.entries(TABLES)) {
        if (source?.schema !== RECORD_SCHEMAS[kind]) continue;
        await appendRows(
          connection,
          'stored',
          table,
          records.flatMap((record) => unlessLost(() => source.rowsOf(record as never, read)) ?? []),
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
  return [...lost.values()];
}
