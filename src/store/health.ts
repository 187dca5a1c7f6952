// Says whether a record or a blob is sound, and mends it from its second copy.
import { existsSync } from 'node:fs';
import { counted } from '../core/wording.js';
import { RECORD_SCHEMAS, type RecordKind, type Stored } from '../schema/subjects.js';
import { writeAtomically } from './atomic.js';
import { blobPath, copyOfBlob, soundBlob } from './blobs.js';
import { hasCopy, readCopy, readIfPresent, writeCopy } from './copies.js';
import { asidePath, forgetDamage, type Item, noteDamage, notedItems, REPAIR, setAside } from './damage.js';
import { filedPath, inboxPath } from './inbox.js';
import { parseRecord, readOwnFile } from './record-file.js';
import { listRecords } from './records.js';
import { namedBlobs } from './references.js';
import type { Workspace } from './workspace.js';

/** `copied` means that the item's own file is damaged or missing, and that its second copy is sound. */
export type Health = 'sound' | 'copied' | 'lost';

export function pathOf(workspace: Workspace, item: Item): string {
  if (item.kind === 'blob') return blobPath(workspace, item.id);
  const [filed, waiting] = [filedPath(workspace, item), inboxPath(workspace, item)];
  return !existsSync(filed) && existsSync(waiting) ? waiting : filed;
}

/** The content of the item's own file, if it is sound. */
function ownContent(workspace: Workspace, { kind, id }: Item): Buffer | undefined {
  if (kind === 'blob') return soundBlob(workspace, id);
  const file = readOwnFile(workspace, kind, id);
  return file?.record && file.content;
}

export const soundCopy = (workspace: Workspace, item: Item): Buffer | undefined =>
  item.kind === 'blob' ? copyOfBlob(workspace, item.id) : readCopy(workspace, item);

export function healthOf(workspace: Workspace, item: Item): Health {
  if (ownContent(workspace, item)) return 'sound';
  return soundCopy(workspace, item) ? 'copied' : 'lost';
}

/** Writes the item's second copy, if its own file is sound. */
export function copyItem(workspace: Workspace, item: Item): void {
  const content = ownContent(workspace, item);
  if (content) writeCopy(workspace, item, content);
}

/** Makes the copies that a record and its blobs lack. The caller must hold the `sync` lock. */
export function keepCopies(workspace: Workspace, kind: RecordKind, record: { id: string }): void {
  const blobs = namedBlobs(kind, record).map((id): Item => ({ kind: 'blob', id }));
  for (const item of [...blobs, { kind, id: record.id }])
    if (!hasCopy(workspace, item)) copyItem(workspace, item);
}

/** Sets a damaged file aside, and puts its second copy in its place. Returns false if there is no sound copy. */
export function restore(workspace: Workspace, item: Item): boolean {
  const content = soundCopy(workspace, item);
  if (!content) return false;
  const path = pathOf(workspace, item);
  setAside(workspace, path);
  writeAtomically(path, content, true);
  return true;
}

/** Restores the blobs of one kind of record. Those that are lost are noted, so the next sync leaves out their rows. */
export function restoreBlobsOf(workspace: Workspace, kind: RecordKind): void {
  for (const id of listRecords(workspace, kind).flatMap((record) => namedBlobs(kind, record))) {
    const item: Item = { kind: 'blob', id };
    if (!soundBlob(workspace, id) && !restore(workspace, item)) noteDamage(workspace, item);
  }
}

/** A record that was set aside because one of its blobs was lost. */
export function recordSetAside<K extends RecordKind>(
  workspace: Workspace,
  kind: K,
  id: string,
): Stored<K> | undefined {
  const content = readIfPresent(asidePath(workspace, filedPath(workspace, { kind, id })));
  return content && parseRecord(kind, id, content).record;
}

/** Another release may store the same file of results under another id. */
function wasImportedAgain(workspace: Workspace, { kind, id }: Item): boolean {
  const lost = kind === 'result_import' ? recordSetAside(workspace, kind, id) : undefined;
  return (
    lost !== undefined &&
    listRecords(workspace, 'result_import').some(
      (one) => one.sha256 === lost.sha256 && one.imported_at > lost.imported_at,
    )
  );
}

/** The noted items that are still not sound. */
export function knownDamage(workspace: Workspace): (Item & { health: Health })[] {
  return notedItems(workspace).flatMap((item) => {
    if (item.kind !== 'blob' && !Object.hasOwn(RECORD_SCHEMAS, item.kind)) return [];
    const health = healthOf(workspace, item);
    if (health !== 'sound' && !wasImportedAgain(workspace, item)) return { ...item, health };
    forgetDamage(workspace, item);
    return [];
  });
}

const PATHS_SHOWN = 3;

/** What a reader of any result must know about the damage that has been found. Undefined if there is none. */
export function damageWarning(workspace: Workspace, { withPaths = true } = {}): string | undefined {
  const known = knownDamage(workspace);
  const lost = known.filter(({ health }) => health === 'lost');
  const shown = lost.length > 0 ? lost : known;
  if (shown.length === 0) return undefined;
  const paths = shown.slice(0, PATHS_SHOWN).map((item) => pathOf(workspace, item));
  const list = withPaths ? ` (${paths.join(', ')}${shown.length > PATHS_SHOWN ? ' and others' : ''})` : '';
  const effect =
    lost.length > 0 ? 'Results may be incomplete' : 'Results are complete, because second copies were used';
  return `${counted(shown.length, 'stored file is', 'stored files are')} damaged or missing${list}. ${effect}. Run "${REPAIR}".`;
}
