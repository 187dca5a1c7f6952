// Reads failures as pytest writes them with --tb=short, which is how an agent gets them.
import type { Failure } from '../core/records.js';

const FRAME = /^(\S.*):(\d+): in \S+$/gm;
/** A bare `assert`, a unittest assertion, or pytest's own `Failed`, as from `pytest.raises`. */
const ASSERTION = /^(?:assert\b|AssertionError\b|Failed\b)/;

export interface Place {
  path: string;
  startLine: number;
  endLine: number;
}

export function passesThrough({ message }: Failure, place: Place): boolean {
  return [...message.matchAll(FRAME)].some(
    ([, path = '', line]) =>
      (path === place.path || path.endsWith(`/${place.path}`)) &&
      place.startLine <= Number(line) &&
      Number(line) <= place.endLine,
  );
}

/** The last exception decides, where one led to another. A doctest that prints the wrong value is no crash. */
export function isCrash({ message }: Failure): boolean {
  const raised = [...message.matchAll(/^(?!E ).*\nE +(.*)/gm)].at(-1)?.[1] ?? /^E +(.*)/.exec(message)?.[1];
  return raised === undefined ? message.includes('UNEXPECTED EXCEPTION') : !ASSERTION.test(raised);
}
