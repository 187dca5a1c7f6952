// The check of a workspace's records and blobs, and their repair. A repair deletes nothing.
import { existsSync } from 'node:fs';
import { counted } from '../../core/wording.js';
import { syncIndex } from '../../db/sync.js';
import { copyPath } from '../../store/copies.js';
import {
  forgetDamage,
  type Item,
  nameOf,
  noteDamage,
  notedItems,
  REPAIR,
  setAside,
} from '../../store/damage.js';
import { copyItem, pathOf, restore } from '../../store/health.js';
import { whileAlone, whileWorking, withLock } from '../../store/lock.js';
import { forgetStudyId } from '../../store/study-id.js';
import type { Workspace } from '../../store/workspace.js';
import type { Stage } from '../stage.js';
import { type Fault, type Inspection, inspect } from './inspect.js';
import { commandsToRemake } from './remake.js';

export interface DamagedFile {
  path: string;
  /** A kind of record, or `blob`. */
  kind: string;
  fault: 'damaged' | 'missing';
  /** `restorable` means that the file has a sound second copy, from which `repair` restores it. */
  state: 'restorable' | 'restored' | 'lost';
  /** The commands that made the file. */
  made_by: string[];
}

export interface DataReport {
  status: 'ok' | 'warning' | 'failed';
  detail: string;
  fix: string | null;
  files: DamagedFile[];
  /** After a repair: the commands that make the lost files again, in order. */
  commands: string[];
}

export interface RepairOptions {
  /** Restores damaged files from their second copies, and moves those without a copy into damaged/. */
  repair?: boolean | undefined;
  /** Like `repair`, and also stops the warnings about lost records that no other record refers to. */
  forget?: boolean | undefined;
}

/**
 * An attempt stays when its transcript or patch is lost. Its grade is still right, and many failed attempts share the
 * empty patch, so making only those again would raise the solve rate.
 */
const PAID_FOR = ['attempt', 'attempt_error', 'bug_attempt', 'human_step'];

const isLost = ({ health }: Fault): boolean => health === 'lost';

/** Whether some row of some view may be missing or wrong. */
const affectsResults = (fault: Fault): boolean =>
  isLost(fault) && (fault.kind !== 'blob' || fault.owners.some(({ kind }) => !PAID_FOR.includes(kind)));

function describe(workspace: Workspace, fault: Fault, isRepair: boolean): DamagedFile {
  const path = pathOf(workspace, fault);
  return {
    path,
    kind: fault.kind,
    fault: existsSync(path) ? 'damaged' : 'missing',
    state: isLost(fault) ? 'lost' : isRepair ? 'restored' : 'restorable',
    made_by: commandsToRemake(workspace, [{ ...fault, owners: fault.owners.slice(0, 1) }]),
  };
}

function setItemAside(workspace: Workspace, item: Item): void {
  for (const path of [copyPath(workspace, item), pathOf(workspace, item)]) setAside(workspace, path);
}

/** A command skips work that has a record. So a record whose blob is lost must go too, or the blob is never made. */
function setLostAside(workspace: Workspace, fault: Fault): void {
  // `add` always stores the files again, and a repository's record knows where they came from.
  const stay = [...PAID_FOR, 'repo'];
  for (const owner of fault.kind === 'blob' ? fault.owners : []) {
    if (stay.includes(owner.kind)) continue;
    noteDamage(workspace, owner);
    setItemAside(workspace, owner);
  }
  setItemAside(workspace, fault);
}

async function repair(stage: Stage, { faults, badCopies }: Inspection, forget: boolean): Promise<Fault[]> {
  const { workspace } = stage;
  for (const item of badCopies) {
    setAside(workspace, copyPath(workspace, item));
    copyItem(workspace, item);
  }
  for (const fault of faults) if (isLost(fault) || !restore(workspace, fault)) setLostAside(workspace, fault);
  // A worker would otherwise answer from its saved results, without sending the blobs again.
  if (faults.some(isLost)) forgetStudyId(workspace);
  const after = faults.some(isLost) ? (await inspect(stage)).faults : [];
  const left = after.filter(({ owners }) => !forget || owners.length > 0);
  const warned = new Set(left.filter(affectsResults).map(nameOf));
  for (const item of notedItems(workspace)) if (!warned.has(nameOf(item))) forgetDamage(workspace, item);
  return left;
}

function adviceOn(left: Fault[], commands: string[]): string | null {
  const steps = commands.map((command) => `\n  ${command}`).join('');
  const advice = [
    commands.length > 0 &&
      `Copy the lost files back from a backup. Or run these commands in this order, each with the same flags as the first time:${steps}`,
    left.some((fault) => !affectsResults(fault)) &&
      'Only a backup can bring back the transcript or patch of an attempt. The attempt keeps its grade.',
    left.some(affectsResults) &&
      'If a file cannot be made again, use "breakpoint remove" on what needs it, and then run "breakpoint doctor --forget".',
  ];
  return advice.filter(Boolean).join('\n') || null;
}

async function checkOnly(stage: Stage): Promise<DataReport> {
  const { workspace } = stage;
  const { records, blobs, faults, badCopies } = await inspect(stage);
  for (const fault of faults.filter(affectsResults)) noteDamage(workspace, fault);
  const files = [
    ...faults.map((fault) => describe(workspace, fault, false)),
    ...badCopies.map((item) => badCopy(workspace, item, 'restorable')),
  ];
  if (files.length === 0) {
    const detail = `${counted(records, 'record')} and ${counted(blobs, 'blob')} match their hashes and references`;
    return { status: 'ok', detail, fix: null, files, commands: [] };
  }
  // A repair can do nothing more for the missing transcript of an attempt.
  const isSettled =
    !faults.some(affectsResults) &&
    files.every(({ state, fault }) => state === 'lost' && fault === 'missing');
  return {
    status: isSettled ? 'warning' : 'failed',
    detail: `${counted(files.length, 'file is', 'files are')} damaged or missing`,
    fix: isSettled ? adviceOn(faults, []) : `Run "${REPAIR}". It deletes nothing.`,
    files,
    commands: [],
  };
}

function badCopy(workspace: Workspace, item: Item, state: DamagedFile['state']): DamagedFile {
  return { path: copyPath(workspace, item), kind: item.kind, fault: 'damaged', state, made_by: [] };
}

async function checkAndRepair(stage: Stage, forget: boolean): Promise<DataReport> {
  const { workspace } = stage;
  const found = await inspect(stage);
  const files = [
    ...found.faults.map((fault) => describe(workspace, fault, true)),
    ...found.badCopies.map((item) => badCopy(workspace, item, 'restored')),
  ];
  const left = await repair(stage, found, forget);
  for (const fault of left.filter(affectsResults)) noteDamage(workspace, fault);
  const commands = commandsToRemake(workspace, left.filter(affectsResults));
  const lost = files.filter(({ state }) => state === 'lost').length;
  const detail = [
    `${counted(files.length - lost, 'file was', 'files were')} restored`,
    lost > 0 && `, and ${counted(lost, 'file is', 'files are')} lost`,
    existsSync(workspace.path('damaged')) && `. Damaged files are kept in ${workspace.path('damaged')}`,
  ];
  return {
    status: left.length > 0 ? 'warning' : 'ok',
    detail: files.length > 0 ? detail.filter(Boolean).join('') : 'nothing needed a repair',
    fix: adviceOn(left, commands),
    files,
    commands,
  };
}

export async function checkStoredData(
  stage: Stage,
  { repair, forget = false }: RepairOptions,
): Promise<DataReport> {
  const { workspace, signal } = stage;
  // This keeps `remove` and `clean` out, because we could take their work for damage.
  if (!repair && !forget) return whileWorking(workspace, () => checkOnly(stage), signal);
  return whileAlone(workspace, async () => {
    const report = await withLock(workspace, 'sync', () => checkAndRepair(stage, forget), signal);
    await syncIndex(workspace, { rebuild: true });
    return report;
  });
}
