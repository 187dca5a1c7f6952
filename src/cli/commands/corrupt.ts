import { Option } from 'commander';
import { counted } from '../../core/wording.js';
import { type CorruptOptions, type CorruptResult, corrupt } from '../../index.js';
import { defineCommand } from '../command.js';
import { jobsFlag, numberFlag, sandboxFlag } from '../flags.js';

export function describeProblems({ set, functions, problems, rejected, min_failing }: CorruptResult): string {
  const reasons = Object.entries(rejected).map(([reason, count]) => `${count} ${reason}`);
  return [
    `The set "${set}" has ${counted(problems, 'problem')} from ${counted(functions, 'function')}, each failing at least ${counted(min_failing, 'test')}.\n`,
    reasons.length ? `Rejected: ${reasons.join(', ')}. The view candidates lists them.\n` : '',
    problems === 0 && rejected.too_few_failing ? 'A lower --min-failing may keep some.\n' : '',
  ].join('');
}

export const corruptCommand = defineCommand<CorruptOptions>({
  usage: 'corrupt <set>',
  summary: "turn a set's functions into problems, each confirmed by the real tests",
  flags: [
    new Option('--method <method>', 'remove (default): the body becomes pass'),
    numberFlag('--min-failing <n>', 'keep problems that fail at least this many tests (default: 5)'),
    new Option('--no-screen', 'give every function a whole run, with no fast path to shortlist them'),
    sandboxFlag(),
    jobsFlag(),
  ],
  examples: ['corrupt big --method remove', 'corrupt big --min-failing 2'],
  async run([set = ''], flags) {
    const data = await corrupt({ ...flags, set });
    return { data, text: () => describeProblems(data), failures: data.failures };
  },
});
