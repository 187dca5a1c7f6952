// What stored records refer to.
import { type Reference, referencesIn } from '../schema/references.js';
import { RECORD_SCHEMAS, type RecordKind } from '../schema/subjects.js';
import { readBlob } from './blobs.js';
import type { Workspace } from './workspace.js';

/** It follows the blobs that list more: a snapshot names its files, and a set's reserve names its repositories. */
export const referencesOf = (workspace: Workspace, kind: RecordKind, record: object): Reference[] =>
  referencesIn(RECORD_SCHEMAS[kind], record, (hash) => readBlob(workspace, hash));

export const blobsOf = (workspace: Workspace, kind: RecordKind, record: object): string[] => [
  ...new Set(
    referencesOf(workspace, kind, record).flatMap((found) => (found.kind === 'blob' ? found.id : [])),
  ),
];
