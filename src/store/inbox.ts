// The locations of record files. A new record is written to inbox/, and moves to records/ when the index (the DuckDB
// database) has loaded it. So an empty inbox/ is enough to show that there are no new records.
import { existsSync, mkdirSync, readdirSync, renameSync, rmSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Workspace } from './workspace.js';

export interface RecordKey {
  kind: string;
  id: string;
}

export function inboxPath(workspace: Workspace, { kind, id }: RecordKey): string {
  return workspace.path('inbox', `${kind}.${id}.json`);
}

export function filedPath(workspace: Workspace, { kind, id }: RecordKey): string {
  return workspace.path('records', kind, `${id}.json`);
}

function namesIn(folder: string): string[] {
  return existsSync(folder)
    ? readdirSync(folder)
        .filter((name) => !name.startsWith('.'))
        .sort()
    : [];
}

export function listInbox(workspace: Workspace): RecordKey[] {
  return namesIn(workspace.path('inbox')).flatMap((name) => {
    const [, kind, id] = /^(\w+)\.([0-9a-f]+)\.json$/.exec(name) ?? [];
    return kind && id ? [{ kind, id }] : [];
  });
}

export function listFiled(workspace: Workspace, kind: string): RecordKey[] {
  return namesIn(workspace.path('records', kind))
    .filter((name) => /^[0-9a-f]+\.json$/.test(name))
    .map((name) => ({ kind, id: name.slice(0, -'.json'.length) }));
}

/** Moves a record from inbox/ to records/. If records/ already has this id, the existing record is kept. */
export function fileRecord(workspace: Workspace, key: RecordKey): void {
  const filed = filedPath(workspace, key);
  mkdirSync(dirname(filed), { recursive: true });
  if (existsSync(filed)) rmSync(inboxPath(workspace, key));
  else renameSync(inboxPath(workspace, key), filed);
}

/**
 * A value that changes whenever a file in records/ is added or removed, even by hand.
 * It is cheap to compute, because it reads only the times of the folders.
 */
export function filedFingerprint(workspace: Workspace): string[] {
  return namesIn(workspace.path('records')).map(
    (kind) => `${kind} ${statSync(workspace.path('records', kind)).mtimeMs}`,
  );
}
