// Runs the tests on a changed original that should still pass them, and says why each of the others did not.
import { readReport } from '../pytest/report.js';
import { runSession } from '../pytest/session.js';
import { baselineFacts, checkStarted, gradedTests, type Suite, timeoutFor } from '../pytest/suite.js';
import type { Tree } from '../repos/tree.js';

export interface ChangedRun {
  /** False if pytest stopped early. */
  hasFinished: boolean;
  /** The output of each graded test that did not pass. It is null if the test is simply not there. */
  failing: Map<number, string | null>;
  /** The errors of the files that could be collected at baseline, but not in this run. */
  uncollected: string[];
}

/** Formatting a failure is slow, so the later ones have no output. */
const MESSAGES = 100;

export async function runChanged(suite: Suite, tree: Tree): Promise<ChangedRun> {
  const { baseline } = suite;
  const session = await runSession(suite, tree, {
    command: baseline.command,
    request: { kind: 'run', ...baselineFacts(baseline), messages: MESSAGES },
    timeoutSeconds: timeoutFor(baseline),
  });
  checkStarted(session);
  const { ending, tests, collectionErrors } = readReport(session);
  const hasFinished = ending === 'finished';
  const errors = collectionErrors.filter(
    ({ test }) => !baseline.collection_errors.some((known) => known.test === test),
  );
  const failing: ChangedRun['failing'] = new Map();
  for (const position of gradedTests(baseline)) {
    const id = baseline.tests[position]?.id ?? '';
    const result = tests.get(id);
    if (result?.outcome === 'passed') continue;
    const error =
      errors.find(({ test }) => id.includes(test))?.message ?? (hasFinished ? null : session.output);
    failing.set(position, result ? (result.message ?? '') : error);
  }
  return { hasFinished, failing, uncollected: errors.map(({ message }) => message) };
}
