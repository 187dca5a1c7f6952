// Fault localisation: how likely each function is to hold the bug.
import { sum } from '../../core/collections.js';
import type { Covered } from '../../pytest/spectrum.js';
import type { FailingTests } from '../../pytest/suite.js';
import type { Failure } from '../../schema/fields.js';

export interface Suspect extends Covered {
  /** The failing tests that run it. */
  failing: number[];
  /** How likely this function is to hold the bug. The shares of all suspects sum to 1. */
  share: number;
}

export interface FailureEvidence extends FailingTests {
  /** The number of graded tests. */
  testCount: number;
}

/**
 * With a single bug, every failing test runs the faulty function. A function that some of them miss gets far less
 * weight.
 */
const MISSED_POWER = 4;
const OCHIAI_POWER = 2;
const TRACEBACK_FACTOR = 3;
/** Code that runs only at import rarely holds the bug, and edits to it are the slowest to try. */
const IMPORT_FACTOR = 0.1;

function isInTraceback({ path, start_line, end_line }: Covered, failures: Failure[]): boolean {
  return failures.some(({ message }) =>
    [...message.matchAll(/^(.+):(\d+): in /gm)].some(
      ([, file, line]) => file === path && start_line <= Number(line) && Number(line) <= end_line,
    ),
  );
}

export function rankSuspects(functions: Covered[], evidence: FailureEvidence): Suspect[] {
  const failed = new Set(evidence.failing);
  const weightOf = (hits: number, runs: number): number =>
    (hits / Math.sqrt(failed.size * runs)) ** OCHIAI_POWER * (hits / failed.size) ** MISSED_POWER;
  const weighted = functions.flatMap((covered) => {
    const failing = covered.tests.filter((test) => failed.has(test));
    if (failing.length === 0 && !covered.at_import) return [];
    const weight = failing.length
      ? weightOf(failing.length, covered.tests.length)
      : IMPORT_FACTOR * weightOf(failed.size, evidence.testCount);
    const factor = isInTraceback(covered, evidence.failures) ? TRACEBACK_FACTOR : 1;
    return { ...covered, failing, share: weight * factor };
  });
  const total = sum(weighted.map(({ share }) => share));
  return weighted
    .map((suspect) => ({ ...suspect, share: suspect.share / total }))
    .sort((a, b) => b.share - a.share);
}
