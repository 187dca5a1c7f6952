// Reads the file that a command writes to $BREAKPOINT_USAGE. A bad file never fails the attempt.
import { lstatSync, readFileSync } from 'node:fs';
import { withoutSecrets } from '../../core/secrets.js';
import { textOf } from '../../core/text.js';
import { reportedUsage } from '../../models/usage.js';
import type { Usage } from '../../schema/agent.js';
import type { Attempt } from '../attempt.js';

const MAX_MB = 10;

/** Python's json module writes NaN and Infinity, which are not JSON. One of them must not lose the attempt's cost. */
function objectIn(file: string): object | undefined {
  try {
    const text = textOf(readFileSync(file)).replace(
      /("[^"\\]*(?:\\.[^"\\]*)*"?)|-?Infinity|NaN/g,
      (_, quoted) => quoted ?? 'null',
    );
    const value: unknown = JSON.parse(text);
    return typeof value === 'object' && value !== null && !Array.isArray(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

export function readUsage(
  attempt: Pick<Attempt, 'notes' | 'extra'>,
  file: string,
  secrets: string[],
): Usage | null {
  const found = lstatSync(file, { throwIfNoEntry: false });
  if (!found) return null;
  const isTooLarge = found.size > MAX_MB * 2 ** 20;
  const reported = found.isFile() && !isTooLarge && objectIn(file);
  if (!reported) {
    const cause = isTooLarge ? `was larger than ${MAX_MB} MB` : 'held no JSON object';
    attempt.notes.add(`BREAKPOINT_USAGE ${cause}, so its usage is unknown`);
    return null;
  }
  attempt.extra.add(reported, (text) => withoutSecrets(text, secrets));
  return reportedUsage(reported);
}
