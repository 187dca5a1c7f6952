import { checkChoice } from '../../core/checks.js';
import { printable } from '../../core/printable.js';
import { counted } from '../../core/wording.js';
import type { HumanResult } from '../../pipeline/eval/human.js';
import { defineCommand } from '../command.js';

function describe({ feedback, test_runs_left, grade }: HumanResult): string {
  const said = feedback ?? 'Nothing has changed since your last test run, so none was spent.';
  if (!grade) return printable(`${said}\n\n${counted(test_runs_left, 'test run')} left.\n`);
  // One failing test among hundreds must not be rounded up to a full score.
  const score = grade.score < 1 ? Math.min(grade.score, 0.99) : grade.score;
  const verdict = `${grade.solved ? 'solved' : 'not solved'}, with a score of ${score.toFixed(2)}`;
  const time = `${(grade.seconds / 60).toFixed(1)} minutes`;
  return printable(
    `${said}\n\nThe attempt is over: ${verdict}, in ${time}. Delete this folder, and run the same eval command for the next problem.\n`,
  );
}

export const humanCommand = defineCommand({
  usage: 'human <action> [folder]',
  summary: 'Test or submit your own repair',
  description: [
    'Use this command when you repair a problem yourself, in a folder that `eval --agent human` made. ' +
      'Each run of the tests uses one test run of your budget. The attempt ends when you submit, when the ' +
      'tests pass, or when the budget is used up. If the brief says that unseen tests count, passing tests do not end it.',
    'The folder records which workspace it belongs to, so you do not need --workspace.',
  ],
  page: 'reference/agents.md',
  args: {
    action: '`test` runs the tests on your edits. `submit` also ends the attempt.',
    folder: "The problem's folder. Default: the current folder.",
  },
  examples: ['human test', 'human submit human-eval/toolz-3fa8c1d2'],
  async run([action = '', folder = '.'], flags) {
    const isLast = checkChoice(action, 'The action', ['test', 'submit']) === 'submit';
    const data = await (await import('../../pipeline/eval/human.js')).humanStep({ ...flags, folder, isLast });
    return { data, text: () => describe(data) };
  },
});
