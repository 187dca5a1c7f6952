// Writes the text that an agent reads about its problem.
import { fenced } from '../core/markdown.js';
import { withoutSecrets } from '../core/secrets.js';
import { readFunction } from '../python/functions.js';
import { secretsOf } from '../repos/variables.js';
import type { Attempt } from './attempt.js';
import { describeFailures, describeImports } from './feedback.js';
import { labelOf } from './label.js';
import { fill, PROMPTS, REGION_PROMPTS, UNSEEN_PROMPTS } from './prompts.js';
import { describeRegion } from './region-brief.js';

async function describeTask({
  named,
  corrupted,
  mode,
  problem,
  isRegion,
  hasUnseenTests,
}: Attempt): Promise<string[]> {
  const { goal } = hasUnseenTests ? UNSEEN_PROMPTS : PROMPTS;
  if (isRegion) return [...describeRegion(problem, mode), goal];
  if (named.length === 0) return [`${PROMPTS.broken[mode]} ${goal}`];
  const functions = await Promise.all(
    named.map(async (target) => {
      const said = fill(PROMPTS.broken[mode], { function: labelOf(target), path: target.path });
      return `${said}\n\n${fenced(await readFunction(corrupted.read(target.path), target), 'python')}`;
    }),
  );
  return [...functions, `${goal} ${PROMPTS.onlyNamed}`];
}

/**
 * The brief states the task, any named functions, the failures and the user's instructions. `how` explains how this
 * agent should work.
 */
export async function writeBrief(attempt: Attempt, how: string): Promise<string> {
  const { shown, config, hasUnseenTests } = attempt;
  const first = await attempt.firstFailures();
  const failures = withoutSecrets(describeFailures(shown.baseline, first), secretsOf(shown.repo.settings));
  const { noneFailing } = hasUnseenTests ? UNSEEN_PROMPTS : PROMPTS;
  return [
    ...(await describeTask(attempt)),
    how,
    ...(first.failing.length
      ? [fenced(failures)]
      : [noneFailing, ...(await describeImports(attempt)).map((text) => fenced(text))]),
    ...(config.instructions ? [config.instructions] : []),
  ].join('\n\n');
}

/** The brief of an agent that works through tools. */
export function writeToolBrief(attempt: Attempt, submitTool: string): Promise<string> {
  const how = [
    attempt.isRegion ? REGION_PROMPTS.how : PROMPTS.how[submitTool],
    fill(PROMPTS.budget, { calls: attempt.toolCallsLeft, runs: attempt.testRunsLeft }),
    ...(attempt.hasUnseenTests ? [UNSEEN_PROMPTS.how] : []),
  ];
  return writeBrief(attempt, how.join(' '));
}
