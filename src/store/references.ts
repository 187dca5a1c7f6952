// Finds the blobs and the other records that a record refers to.

import { existsSync } from 'node:fs';
import type { z } from 'zod';
import { mapValues } from '../core/collections.js';
import { referenceFinder } from '../schema/references.js';
import type { RecordKind } from '../schema/subjects.js';
import { RECORD_SCHEMAS } from '../schema/subjects.js';
import { blobPath, readBlob } from './blobs.js';
import { hasCopy } from './copies.js';
import type { Workspace } from './workspace.js';

export type RecordRef = readonly [kind: RecordKind, id: string];

const FINDERS = mapValues(RECORD_SCHEMAS, (schema) => referenceFinder(schema, (kind) => kind === 'blob'));

/** The hashes in a record's own fields. The files of a snapshot are not among them. */
export const namedBlobs = (kind: RecordKind, record: object): string[] =>
  (FINDERS[kind]?.(record) ?? []).map(({ id }) => id);

/** The hashes of the blobs that a record refers to. For a snapshot, this includes the blobs of its files. */
export const blobsIn = (kind: RecordKind, record: object, read: (hash: string) => Buffer): string[] => [
  ...new Set(FINDERS[kind]?.(record, read).map(({ id }) => id)),
];

/** Like `blobsIn`, but only the blobs that the workspace has. */
export const blobsOf = (workspace: Workspace, kind: RecordKind, record: object): string[] =>
  blobsIn(kind, record, (hash) => readBlob(workspace, hash)).filter(
    (hash) => existsSync(blobPath(workspace, hash)) || hasCopy(workspace, { kind: 'blob', id: hash }),
  );

/** Returns a function that lists the records that a value of this schema refers to. */
export function recordFinder(schema: z.ZodType): (value: object) => RecordRef[] {
  const find = referenceFinder(schema, (kind) => Object.hasOwn(RECORD_SCHEMAS, kind));
  return (value) => find?.(value).map(({ kind, id }) => [kind as RecordKind, id]) ?? [];
}

export const RECORDS_IN = mapValues(RECORD_SCHEMAS, recordFinder);

/** The records among `first` that `isKept` accepts, and all such records that `further` leads to from them. */
export function followReferences(
  first: RecordRef[],
  isKept: (key: RecordRef) => boolean,
  further: (key: RecordRef) => RecordRef[],
): RecordRef[] {
  const found = new Map<string, RecordRef>();
  const add = (key: RecordRef): void => {
    if (found.has(key.join()) || !isKept(key)) return;
    found.set(key.join(), key);
    further(key).forEach(add);
  };
  first.forEach(add);
  return [...found.values()];
}
