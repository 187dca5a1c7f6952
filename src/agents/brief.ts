// Writes the text that an agent reads about its problem and about each test run.
import { fenced } from '../core/markdown.js';
import { withoutSecrets } from '../core/secrets.js';
import { isTampering } from '../grading/test-run.js';
import type { FailingTests } from '../pytest/suite.js';
import { readFunction } from '../python/functions.js';
import { secretsOf } from '../repos/variables.js';
import type { Baseline } from '../schema/subjects.js';
import type { Attempt } from './attempt.js';
import { fill, PROMPTS } from './prompts.js';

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

/** If a name is defined more than once, the later definitions are labelled `name#2`, `name#3` and so on. */
export function labelOf({ qualname, ordinal }: { qualname: string; ordinal: number }): string {
  return ordinal === 0 ? qualname : `${qualname}#${ordinal + 1}`;
}

/** The feedback that the agent gets after a submission. */
export function describeSubmission(attempt: Attempt, run: Awaited<ReturnType<Attempt['submit']>>): string {
  const changes = run.dropped.slice(0, LISTED_TESTS).join(', and ');
  const note = changes ? [fill(PROMPTS.notTested, { changes })] : [];
  const evidence = run.flags?.find(isTampering);
  const refusal = evidence ? [fill(PROMPTS.tampered, { evidence })] : [];
  const failures =
    evidence && run.failing.length === 0 ? [] : [describeFailures(attempt.shown.baseline, run)];
  return [...note, ...refusal, ...failures].join('\n\n');
}

/**
 * The brief states the task, any named functions, the failures and the user's instructions. `how` explains how this
 * agent should work.
 */
export async function writeBrief(attempt: Attempt, how: string): Promise<string> {
  const { named, corrupted, mode, config } = attempt;
  const functions = await Promise.all(
    named.map(async (target) => {
      const said = fill(PROMPTS.broken[mode], { function: labelOf(target), path: target.path });
      return `${said}\n\n${fenced(await readFunction(corrupted.read(target.path), target), 'python')}`;
    }),
  );
  const first = await attempt.firstFailures();
  const failures = withoutSecrets(
    describeFailures(attempt.shown.baseline, first),
    secretsOf(attempt.shown.repo.settings),
  );
  return [
    ...(named.length
      ? [...functions, `${PROMPTS.goal} ${PROMPTS.onlyNamed}`]
      : [`${PROMPTS.broken[mode]} ${PROMPTS.goal}`]),
    how,
    first.failing.length ? fenced(failures) : PROMPTS.noneFailing,
    ...(config.instructions ? [config.instructions] : []),
  ].join('\n\n');
}

/** The brief of an agent that works through tools. */
export function writeToolBrief(attempt: Attempt, submitTool: string): Promise<string> {
  const budget = fill(PROMPTS.budget, { calls: attempt.toolCallsLeft, runs: attempt.testRunsLeft });
  return writeBrief(attempt, `${PROMPTS.how[submitTool]} ${budget}`);
}
