// Finds out whether the process that created a file is still running.
import { existsSync, readlinkSync } from 'node:fs';
import { hostname } from 'node:os';
import { codeOf } from './errors.js';
import { hashBytes } from './hash.js';

/** Identifies this machine or container. Several can share a folder, but a process id is valid on only one. */
const PLACE = hashBytes(
  hostname() + (existsSync('/proc/self/ns/pid') ? readlinkSync('/proc/self/ns/pid') : ''),
).slice(0, 8);

export const OWN_MARK = `${PLACE}-${process.pid}`;

/**
 * Whether the process that `mark` names has ended.
 * Returns false for a process on another machine, because we cannot check it. `mark` may have more text at its end.
 */
export function hasEnded(mark: string): boolean {
  if (!mark.startsWith(`${PLACE}-`)) return false;
  try {
    return !process.kill(Number.parseInt(mark.slice(PLACE.length + 1), 10), 0);
  } catch (error) {
    return codeOf(error) === 'ESRCH';
  }
}
