// Tells whether the process that left a file behind still runs.
import { existsSync, readlinkSync } from 'node:fs';
import { hostname } from 'node:os';
import { codeOf } from './errors.js';
import { hashBytes } from './hash.js';

/** Machines and containers can share a folder, and a process id means something in only one. */
const PLACE = hashBytes(
  hostname() + (existsSync('/proc/self/ns/pid') ? readlinkSync('/proc/self/ns/pid') : ''),
).slice(0, 8);

export const OWN_MARK = `${PLACE}-${process.pid}`;

/** False too where the mark is another machine's, of which nothing is known. Text may follow the mark. */
export function hasEnded(mark: string): boolean {
  if (!mark.startsWith(`${PLACE}-`)) return false;
  try {
    return !process.kill(Number.parseInt(mark.slice(PLACE.length + 1), 10), 0);
  } catch (error) {
    return codeOf(error) === 'ESRCH';
  }
}
