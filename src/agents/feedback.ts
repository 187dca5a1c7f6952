// Writes the text that an agent reads about each test run.
import { isTampering } from '../grading/test-run.js';
import { type FailingTests, gradedTests } from '../pytest/suite.js';
import type { Baseline } from '../schema/subjects.js';
import type { Attempt } from './attempt.js';
import { importFaults } from './import-faults.js';
import { fill, PROMPTS, UNSEEN_PROMPTS } from './prompts.js';

const LISTED_TESTS = 30;
const SHOWN_FAILURES = 5;

export function describeFailures(baseline: Baseline, { failing, failures }: FailingTests): string {
  if (failing.length === 0) return PROMPTS.solved;
  const ids = failing
    .slice(0, LISTED_TESTS)
    .map((position) => `- ${baseline.tests[position]?.id.slice(0, 300)}`);
  const more = failing.length > LISTED_TESTS ? [`- and ${failing.length - LISTED_TESTS} more`] : [];
  const causes = failures
    .slice(0, SHOWN_FAILURES)
    .map(({ test, message }) => `\n--- ${test.slice(0, 300)}\n${message}`);
  return [fill(PROMPTS.failing, { count: failing.length }), ...ids, ...more, ...causes].join('\n');
}

/** Putting back a docstring or an unused import does not change what the code does. */
const isHarmless = (note: string): boolean =>
  /^dropped the removal of `(r?["']|import |from )|^restored /.test(note);

/** A rewritten file can have many notes, so those that matter come first. */
export function listOfChanges(notes: string[]): string {
  const sorted = notes.toSorted((a, b) => Number(isHarmless(a)) - Number(isHarmless(b)));
  const more = notes.length > LISTED_TESTS ? [`undid ${notes.length - LISTED_TESTS} more changes`] : [];
  return [...sorted.slice(0, LISTED_TESTS), ...more].join(', and ');
}

/** No shown test may import the code. So when unseen tests count, we import it ourselves and report what fails. */
export async function describeImports(attempt: Attempt): Promise<string[]> {
  const faults = attempt.hasUnseenTests ? await importFaults(attempt) : [];
  return faults.map(({ module, message }) => `${fill(UNSEEN_PROMPTS.notImported, { module })}\n${message}`);
}

function describeShown({ shown: { baseline }, hasUnseenTests }: Attempt, run: FailingTests): string {
  if (!hasUnseenTests || run.failing.length > 0) return describeFailures(baseline, run);
  const count = gradedTests(baseline).length;
  return count ? fill(UNSEEN_PROMPTS.passed, { count }) : UNSEEN_PROMPTS.noTests;
}

/** The feedback that the agent gets after a submission. */
export async function describeSubmission(
  attempt: Attempt,
  run: Awaited<ReturnType<Attempt['submit']>>,
): Promise<string> {
  const changes = attempt.traits.length
    ? listOfChanges(run.dropped)
    : run.dropped.slice(0, LISTED_TESTS).join(', and ');
  const note = changes ? [fill(PROMPTS.notTested, { changes })] : [];
  const evidence = run.flags?.find(isTampering);
  const refusal = evidence ? [fill(PROMPTS.tampered, { evidence })] : [];
  const failures = evidence && run.failing.length === 0 ? [] : [describeShown(attempt, run)];
  return [...note, ...refusal, ...(await describeImports(attempt)), ...failures].join('\n\n');
}
