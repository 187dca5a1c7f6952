import { Option } from 'commander';
import { counted, shellWord } from '../../core/wording.js';
import { type LoadOptions, load } from '../../index.js';
import { defineCommand, rowsAsText } from '../command.js';
import { jobsFlag, numberFlag, sandboxFlag } from '../flags.js';

export const loadCommand = defineCommand<LoadOptions>({
  usage: 'load <file>',
  summary: 'Make a set from bugs that you wrote',
  description: [
    'Make a set of problems from a TOML file that describes bugs that you wrote. The file can also name ' +
      'hidden tests, which count for the grade but which the agent never sees.',
    'A run of the whole test suite confirms each bug. If a bug is rejected, the other bugs are kept and ' +
      'the exit code is 2.',
  ],
  page: 'reference/datasets.md',
  args: {
    file: 'A TOML file, or `invariants` for the built-in example.',
  },
  flags: [
    new Option('--set <name>', 'The name of the set. Default: the name of the repository.'),
    numberFlag(
      '--min-failing <n>',
      'Keep only bugs that make at least this many tests fail. Hidden tests count too. Default: 1.',
    ),
    sandboxFlag(),
    jobsFlag(),
  ],
  examples: ['load invariants', 'load my-bugs.toml --set mine'],
  async run([file = ''], flags) {
    const data = await load({ ...flags, file });
    const rejected = data.bugs.flatMap(({ bug, rejection }) => (rejection ? `${bug} (${rejection})` : []));
    const next = data.problems ? ` Try: breakpoint eval ${shellWord(data.set)} --agent oracle` : '';
    const message = `These bugs were rejected: ${rejected.join(', ')}. Correct the file, and load it again.`;
    return {
      data,
      text: async () =>
        `${await rowsAsText(data.bugs)}The set "${data.set}" has ${counted(data.problems, 'problem')}.${next}\n`,
      failures: rejected.length ? [{ repo: data.repo, message, is_bad_input: true }] : [],
    };
  },
});
