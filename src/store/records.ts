import { existsSync, rmSync } from 'node:fs';
import { RECORD_SCHEMAS, type RecordBody, type RecordKind, type Stored } from '../schema/subjects.js';
import { writeAtomically } from './atomic.js';
import { deleteCopy, hasCopy, listCopies, readCopy } from './copies.js';
import { DamageError, forgetDamage, noteDamage, unlessLost } from './damage.js';
import { filedPath, inboxPath, listFiled, listInbox } from './inbox.js';
import { parseRecord, readOwnFile, recordText } from './record-file.js';
import type { Workspace } from './workspace.js';

function missingRecord(workspace: Workspace, kind: RecordKind, id: string): DamageError {
  return new DamageError({ kind, id }, `The record ${filedPath(workspace, { kind, id })} is missing.`);
}

/** If the record's own file is damaged or was deleted, this notes the damage and reads the second copy. */
export function findRecord<K extends RecordKind>(
  workspace: Workspace,
  kind: K,
  id: string,
): Stored<K> | undefined {
  const file = readOwnFile(workspace, kind, id);
  let record = file?.record;
  if (!record) {
    if (!file && !hasCopy(workspace, { kind, id })) return undefined;
    noteDamage(workspace, { kind, id });
    const copy = readCopy(workspace, { kind, id });
    record = copy && parseRecord(kind, id, copy).record;
  }
  if (!record)
    throw file
      ? new DamageError({ kind, id }, `The record ${file.path} cannot be read: ${file.fault}`)
      : missingRecord(workspace, kind, id);
  workspace.onRecord?.(kind, id);
  return record;
}

export function readRecord<K extends RecordKind>(workspace: Workspace, kind: K, id: string): Stored<K> {
  const record = findRecord(workspace, kind, id);
  if (record) return record;
  throw missingRecord(workspace, kind, id);
}

export function hasRecord(workspace: Workspace, kind: RecordKind, id: string): boolean {
  const key = { kind, id };
  return (
    existsSync(inboxPath(workspace, key)) || existsSync(filedPath(workspace, key)) || hasCopy(workspace, key)
  );
}

export function recordIds(workspace: Workspace, kind: RecordKind): string[] {
  const keys = [...listInbox(workspace).filter((key) => key.kind === kind), ...listFiled(workspace, kind)];
  return [...new Set([...keys.map((key) => key.id), ...listCopies(workspace, kind)])];
}

/** A record that is lost is noted and skipped, so that it does not block the others. */
export function* eachRecord<K extends RecordKind>(workspace: Workspace, kind: K): Generator<Stored<K>> {
  for (const id of recordIds(workspace, kind)) {
    const record = unlessLost(() => findRecord(workspace, kind, id));
    if (record) yield record;
  }
}

/** Loads all records of a kind into memory. Use it for kinds that have few records: repos, sets, datasets and runs. */
export const listRecords = <K extends RecordKind>(workspace: Workspace, kind: K): Stored<K>[] => [
  ...eachRecord(workspace, kind),
];

/** The caller must hold the `sync` lock. The next sync rebuilds the index. */
export function deleteRecord(workspace: Workspace, kind: RecordKind, id: string): void {
  deleteCopy(workspace, { kind, id });
  for (const place of [inboxPath, filedPath]) rmSync(place(workspace, { kind, id }), { force: true });
  forgetDamage(workspace, { kind, id });
}

/** Stores a record and returns it. If a record with this id already exists, returns that record instead. */
export function publish<K extends RecordKind>(
  workspace: Workspace,
  kind: K,
  id: string,
  body: RecordBody<K>,
): Stored<K> {
  return findRecord(workspace, kind, id) ?? writeRecord(workspace, kind, id, body, inboxPath);
}

/**
 * Overwrites a record atomically.
 * Only two callers need this: a worker, whose copies of records are in no index, and the `remove` command.
 */
export function replaceRecord<K extends RecordKind>(
  workspace: Workspace,
  kind: K,
  id: string,
  body: RecordBody<K>,
): Stored<K> {
  deleteCopy(workspace, { kind, id });
  return writeRecord(
    workspace,
    kind,
    id,
    body,
    existsSync(filedPath(workspace, { kind, id })) ? filedPath : inboxPath,
  );
}

function writeRecord<K extends RecordKind>(
  workspace: Workspace,
  kind: K,
  id: string,
  body: RecordBody<K>,
  place: typeof inboxPath,
): Stored<K> {
  workspace.create();
  const checked = RECORD_SCHEMAS[kind].parse(body) as RecordBody<K>;
  writeAtomically(place(workspace, { kind, id }), recordText(kind, id, checked), true);
  workspace.onRecord?.(kind, id);
  return { ...checked, id };
}
