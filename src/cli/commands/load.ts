import { Option } from 'commander';
import { counted, shellWord } from '../../core/wording.js';
import { type LoadOptions, load } from '../../index.js';
import { defineCommand, rowsAsText } from '../command.js';
import { jobsFlag, numberFlag, sandboxFlag } from '../flags.js';

export const loadCommand = defineCommand<LoadOptions>({
  usage: 'load <file>',
  summary: 'make a set from a TOML file of written bugs and hidden tests, or from the example "invariants"',
  flags: [
    new Option('--set <name>', "the set's name (default: the repository's)"),
    numberFlag('--min-failing <n>', 'keep bugs that fail at least this many tests (default: 1)'),
    sandboxFlag(),
    jobsFlag(),
  ],
  examples: ['load invariants', 'load my-bugs.toml --set mine'],
  async run([file = ''], flags) {
    const data = await load({ ...flags, file });
    const rejected = data.bugs.flatMap(({ bug, rejection }) => (rejection ? `${bug} (${rejection})` : []));
    const next = data.problems ? ` Try: breakpoint eval ${shellWord(data.set)} --agent oracle` : '';
    const message = `Rejected: ${rejected.join(', ')}. Correct the file, and load it again.`;
    return {
      data,
      text: async () =>
        `${await rowsAsText(data.bugs)}The set "${data.set}" has ${counted(data.problems, 'problem')}.${next}\n`,
      failures: rejected.length ? [{ repo: data.repo, message, is_bad_input: true }] : [],
    };
  },
});
