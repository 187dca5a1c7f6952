// Where record files lie. A new record lands in inbox/, and moves to records/ once the index holds it, so
// finding "nothing new" is one look at an empty folder.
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

/** Moves a record out of the inbox. Where the id is already filed, the first record stands. */
export function fileRecord(workspace: Workspace, key: RecordKey): void {
  const filed = filedPath(workspace, key);
  mkdirSync(dirname(filed), { recursive: true });
  if (existsSync(filed)) rmSync(inboxPath(workspace, key));
  else renameSync(inboxPath(workspace, key), filed);
}

/** Changes whenever a filed record is added or removed, by us or by hand, without listing any. */
export function filedFingerprint(workspace: Workspace): string[] {
  return namesIn(workspace.path('records')).map(
    (kind) => `${kind} ${statSync(workspace.path('records', kind)).mtimeMs}`,
  );
}
