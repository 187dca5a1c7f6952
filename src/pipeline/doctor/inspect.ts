// Checks every record and blob against its hash, and checks that everything that a record refers to exists.
import { existsSync, readdirSync } from 'node:fs';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { mapValues } from '../../core/collections.js';
import { startTask } from '../../core/progress.js';
import { setId } from '../../schema/ids.js';
import { type Reference, referenceFinder } from '../../schema/references.js';
import { RECORD_KINDS, RECORD_SCHEMAS, type RecordKind } from '../../schema/subjects.js';
import { readBlob } from '../../store/blobs.js';
import { hasCopy } from '../../store/copies.js';
import { type Item, nameOf, unlessLost } from '../../store/damage.js';
import { type Health, healthOf, knownDamage, soundCopy } from '../../store/health.js';
import { findRecord, recordIds } from '../../store/records.js';
import type { Workspace } from '../../store/workspace.js';
import type { Stage } from '../stage.js';

export interface Owner {
  kind: RecordKind;
  id: string;
}

export interface Fault extends Item {
  health: Exclude<Health, 'sound'>;
  /** The records that refer to the item. */
  owners: Owner[];
}

export interface Inspection {
  records: number;
  blobs: number;
  faults: Fault[];
  /** Sound items whose second copy is damaged. */
  badCopies: Item[];
}

const FINDERS = mapValues(RECORD_SCHEMAS, (schema) => referenceFinder(schema, () => true));
const PAUSE_EVERY_MS = 100;

/** The items that must exist because a record has this reference. */
function neededFor({ kind, id }: Owner, reference: Reference): Item[] {
  if (reference.kind === 'set name') return [{ kind: 'set', id: setId(reference.id) }];
  // A repository names its environment before that is built, and a run plans attempts before they are made.
  if (reference.isOwned || reference.kind === 'attempt' || kind === 'setup_failure') return [];
  if (reference.kind === 'environment')
    return (['environment', 'baseline'] as const).map((other) => ({ kind: other, id: reference.id }));
  const isItem = reference.kind === 'blob' || Object.hasOwn(RECORD_SCHEMAS, reference.kind);
  return isItem && reference.id !== id ? [reference as Item] : [];
}

function itemsNeededBy(workspace: Workspace, owner: Owner): Item[] {
  const record = unlessLost(() => findRecord(workspace, owner.kind, owner.id));
  const find = FINDERS[owner.kind];
  if (!record || !find) return [];
  const references = unlessLost(() => find(record, (hash) => readBlob(workspace, hash))) ?? find(record);
  const needed = references.flatMap((reference) => neededFor(owner, reference));
  return [...new Map(needed.map(({ kind, id }) => [`${kind}.${id}`, { kind, id }])).values()];
}

function storedBlobs(workspace: Workspace): Item[] {
  const folder = workspace.path('blobs');
  const paths = existsSync(folder) ? readdirSync(folder, { recursive: true, encoding: 'utf8' }) : [];
  return paths.flatMap((path): Item[] => {
    const id = /^(\w\w)\/(\1[0-9a-f]{62})$/.exec(path)?.[2];
    return id ? [{ kind: 'blob', id }] : [];
  });
}

export async function inspect({ workspace, signal, onEvent }: Stage): Promise<Inspection> {
  const records = RECORD_KINDS.flatMap((kind) =>
    recordIds(workspace, kind).map((id): Owner => ({ kind, id })),
  );
  const blobs = storedBlobs(workspace);
  const checked = new Map<string, Fault | undefined>();
  const badCopies: Item[] = [];
  const check = (item: Item): Fault | undefined => {
    if (checked.has(nameOf(item))) return checked.get(nameOf(item));
    const health = healthOf(workspace, item);
    if (health === 'sound' && hasCopy(workspace, item) && !soundCopy(workspace, item)) badCopies.push(item);
    const fault = health === 'sound' ? undefined : { kind: item.kind, id: item.id, health, owners: [] };
    checked.set(nameOf(item), fault);
    return fault;
  };
  let advance: ((steps: number) => void) | undefined;
  let [pausedAt, reported] = [performance.now(), 0];
  for (const [at, item] of [...records, ...blobs].entries()) {
    check(item);
    if (item.kind !== 'blob')
      for (const needed of itemsNeededBy(workspace, item as Owner)) check(needed)?.owners.push(item as Owner);
    if (performance.now() - pausedAt < PAUSE_EVERY_MS) continue;
    advance ??= startTask(onEvent, 'Checking records and blobs', records.length + blobs.length);
    advance(at - reported);
    await nextTurn();
    signal.throwIfAborted();
    [pausedAt, reported] = [performance.now(), at];
  }
  advance?.(records.length + blobs.length);
  // A lost record that nothing refers to, such as an import, is known only from its note.
  for (const item of knownDamage(workspace)) if (item.kind !== 'blob') check(item);
  const faults = [...checked.values()].filter((fault) => fault !== undefined);
  return { records: records.length, blobs: blobs.length, faults, badCopies };
}
