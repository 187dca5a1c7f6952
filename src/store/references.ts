// Finds the blobs that a record refers to.

import { existsSync } from 'node:fs';
import { mapValues } from '../core/collections.js';
import { referenceFinder } from '../schema/references.js';
import type { RecordKind } from '../schema/subjects.js';
import { RECORD_SCHEMAS } from '../schema/subjects.js';
import { blobPath, readBlob } from './blobs.js';
import { hasCopy } from './copies.js';
import type { Workspace } from './workspace.js';

const FINDERS = mapValues(RECORD_SCHEMAS, (schema) => referenceFinder(schema, (kind) => kind === 'blob'));

/** The hashes in a record's own fields. The files of a snapshot are not among them. */
export const namedBlobs = (kind: RecordKind, record: object): string[] =>
  (FINDERS[kind]?.(record) ?? []).map(({ id }) => id);

/** The hashes of the stored blobs that a record refers to. For a snapshot, this includes the blobs of its files. */
export function blobsOf(workspace: Workspace, kind: RecordKind, record: object): string[] {
  const found = FINDERS[kind]?.(record, (hash) => readBlob(workspace, hash)) ?? [];
  return [...new Set(found.map(({ id }) => id))].filter(
    (hash) => existsSync(blobPath(workspace, hash)) || hasCopy(workspace, { kind: 'blob', id: hash }),
  );
}
