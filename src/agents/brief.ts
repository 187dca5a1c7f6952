// What an agent is told of its problem and of each test run.
import type { Baseline, Failure } from '../core/records.js';
import { readFunction } from '../python/functions.js';
import type { Attempt } from './attempt.js';
import { fill, PROMPTS } from './prompts.js';

const LISTED_TESTS = 30;
const SHOWN_FAILURES = 5;

export function describeFailures(
  baseline: Baseline,
  { failing, failures }: { failing: number[]; failures: Failure[] },
): string {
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

/** Later definitions of one name are told apart as `name#2`, `name#3`. */
export function labelOf({ qualname, ordinal }: { qualname: string; ordinal: number }): string {
  return ordinal === 0 ? qualname : `${qualname}#${ordinal + 1}`;
}

export async function writeBrief(attempt: Attempt): Promise<string> {
  const [target] = attempt.problem.targets;
  const named = target &&
    attempt.mode !== 'discovery' && {
      function: labelOf(target),
      path: target.path,
      source: `\`\`\`python\n${await readFunction(attempt.tree.read(target.path), target)}\`\`\``,
    };
  return [
    fill(PROMPTS.task[attempt.mode], named || {}),
    describeFailures(attempt.suite.baseline, attempt.problem),
    fill(PROMPTS.budget, { calls: attempt.toolCallsLeft, runs: attempt.testRunsLeft }),
  ].join('\n\n');
}
