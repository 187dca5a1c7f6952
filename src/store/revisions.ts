// Kinds of record that have revisions. Only the highest revision is current.
import { canonicalJson, compareText } from '../core/hash.js';
import { listedRecordId } from '../schema/ids.js';
import type { RecordBody, Stored } from '../schema/subjects.js';
import { listRecords, publish } from './records.js';
import type { Workspace } from './workspace.js';

type RevisedKind =
  'dataset' | 'task_import' | 'breakpoint_import' | 'calibration' | 'feature_import' | 'estimate';

/** The current revision comes first. */
export const revisionsOf = <K extends RevisedKind>(workspace: Workspace, kind: K): Stored<K>[] =>
  listRecords(workspace, kind).sort((a, b) => b.revision - a.revision || compareText(a.id, b.id));

/** Stores `body` as the revision after `current`, unless nothing has changed. The caller must hold a lock. */
export function publishRevision<K extends RevisedKind>(
  workspace: Workspace,
  kind: K,
  current: Stored<K> | undefined,
  body: Omit<RecordBody<K>, 'revision' | 'created_at'>,
): void {
  if (current && canonicalJson(current) === canonicalJson({ ...current, ...body })) return;
  const revised = { ...body, revision: (current?.revision ?? 0) + 1 };
  const record = { ...revised, created_at: new Date().toISOString() } as unknown as RecordBody<K>;
  publish(workspace, kind, listedRecordId(kind, revised), record);
}
