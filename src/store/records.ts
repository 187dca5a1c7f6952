import { existsSync, readFileSync, rmSync } from 'node:fs';
import { z } from 'zod';
import { BreakpointError, codeOf, messageOf } from '../core/errors.js';
import { RECORD_SCHEMAS, type RecordBody, type RecordKind, type Stored } from '../schema/subjects.js';
import { writeAtomically } from './atomic.js';
import { filedPath, inboxPath, listFiled, listInbox } from './inbox.js';
import { FORMAT, type Workspace } from './workspace.js';

function parseRecord<K extends RecordKind>(kind: K, id: string, path: string, text: string): Stored<K> {
  try {
    const file = JSON.parse(text) as { format?: unknown; body?: unknown };
    if (file.format !== FORMAT) throw new Error(`it has format ${String(file.format)}, not ${FORMAT}`);
    return { ...(RECORD_SCHEMAS[kind].parse(file.body) as RecordBody<K>), id };
  } catch (error) {
    const cause = error instanceof z.ZodError ? z.prettifyError(error) : messageOf(error);
    throw new BreakpointError(
      `The record ${path} cannot be read: ${cause}\nRestore it from a backup, or delete it and run its command again.`,
    );
  }
}

export function findRecord<K extends RecordKind>(
  workspace: Workspace,
  kind: K,
  id: string,
): Stored<K> | undefined {
  const filed = filedPath(workspace, { kind, id });
  // A sync may move the file from inbox/ to records/ between the first two reads, so we try records/ again.
  for (const path of [filed, inboxPath(workspace, { kind, id }), filed]) {
    try {
      const record = parseRecord(kind, id, path, readFileSync(path, 'utf8'));
      workspace.onRecord?.(kind, id);
      return record;
    } catch (error) {
      if (codeOf(error) !== 'ENOENT') throw error;
    }
  }
  return undefined;
}

export function readRecord<K extends RecordKind>(workspace: Workspace, kind: K, id: string): Stored<K> {
  const record = findRecord(workspace, kind, id);
  if (record) return record;
  throw new BreakpointError(
    `The record ${filedPath(workspace, { kind, id })} is missing. Restore it from a backup.`,
  );
}

export function hasRecord(workspace: Workspace, kind: RecordKind, id: string): boolean {
  return existsSync(inboxPath(workspace, { kind, id })) || existsSync(filedPath(workspace, { kind, id }));
}

export function* eachRecord<K extends RecordKind>(workspace: Workspace, kind: K): Generator<Stored<K>> {
  const keys = [...listInbox(workspace).filter((key) => key.kind === kind), ...listFiled(workspace, kind)];
  for (const id of new Set(keys.map((key) => key.id))) yield readRecord(workspace, kind, id);
}

/** Loads all records of a kind into memory. Use it for kinds that have few records: repos, sets, datasets and runs. */
export const listRecords = <K extends RecordKind>(workspace: Workspace, kind: K): Stored<K>[] => [
  ...eachRecord(workspace, kind),
];

/** The caller must hold the `sync` lock. The next sync rebuilds the index. */
export function deleteRecord(workspace: Workspace, kind: RecordKind, id: string): void {
  for (const place of [inboxPath, filedPath]) rmSync(place(workspace, { kind, id }), { force: true });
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
  const text = JSON.stringify({ format: FORMAT, kind, id, body: checked });
  writeAtomically(place(workspace, { kind, id }), `${text}\n`, true);
  workspace.onRecord?.(kind, id);
  return { ...checked, id };
}
