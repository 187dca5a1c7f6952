// Remembers which stored files are damaged or missing, so that every later command can warn about them.
import { existsSync, mkdirSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, relative } from 'node:path';
import { BreakpointError, codeOf } from '../core/errors.js';
import type { RecordKind } from '../schema/subjects.js';
import type { Workspace } from './workspace.js';

/** A record, or a blob whose id is its hash. */
export interface Item {
  kind: RecordKind | 'blob';
  id: string;
}

export const nameOf = ({ kind, id }: Item): string => `${kind}.${id}`;

/** The reverse of `nameOf`. The list is empty for any other text. */
export function itemNamed(name: string): Item[] {
  const [, kind, id] = /^(\w+)\.([0-9a-f]+)$/.exec(name) ?? [];
  return kind && id ? [{ kind: kind as Item['kind'], id }] : [];
}

export const REPAIR = 'breakpoint doctor --repair';

/** The item cannot be read, and neither can its second copy. */
export class DamageError extends BreakpointError {
  override name = 'DamageError';

  constructor(
    readonly item: Item,
    fault: string,
  ) {
    super(`${fault}\nRestore it from a backup, or run "${REPAIR}" to learn how to make it again.`);
  }
}

/** Returns undefined in place of a `DamageError`. The damage is noted, so the user still gets a warning. */
export function unlessLost<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof DamageError) return undefined;
    throw error;
  }
}

const notePath = (workspace: Workspace, ...name: string[]): string =>
  workspace.path('damaged', 'noted', ...name);

export function noteDamage(workspace: Workspace, item: Item): void {
  try {
    mkdirSync(notePath(workspace), { recursive: true });
    writeFileSync(notePath(workspace, nameOf(item)), '');
  } catch (error) {
    // Somebody who can only read the workspace must still be able to use a second copy.
    if (codeOf(error) !== 'EACCES' && codeOf(error) !== 'EROFS') throw error;
  }
}

export const forgetDamage = (workspace: Workspace, item: Item): void =>
  rmSync(notePath(workspace, nameOf(item)), { force: true });

/** Some of these items may have been mended since they were noted. */
export const notedItems = (workspace: Workspace): Item[] =>
  existsSync(notePath(workspace)) ? readdirSync(notePath(workspace)).sort().flatMap(itemNamed) : [];

export const asidePath = (workspace: Workspace, path: string): string =>
  workspace.path('damaged', relative(workspace.root, path));

/** Moves a file of the workspace into damaged/, if it exists. A file that was set aside earlier gets a number. */
export function setAside(workspace: Workspace, path: string): void {
  if (!existsSync(path)) return;
  const target = asidePath(workspace, path);
  mkdirSync(dirname(target), { recursive: true });
  let number = 1;
  while (existsSync(`${target}.${number}`)) number++;
  if (existsSync(target)) renameSync(target, `${target}.${number}`);
  renameSync(path, target);
}
