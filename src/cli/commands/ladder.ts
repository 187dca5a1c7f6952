import { Option } from 'commander';
import { counted, shellWord } from '../../core/wording.js';
import { type LadderOptions, type LadderResult, ladder } from '../../index.js';
import { defineCommand, rowsAsText } from '../command.js';
import { sizeColumns } from '../corrupt-text.js';
import { jobsFlag, numberFlag, queueFlags, sandboxFlag } from '../flags.js';

async function describe({ set, per_rung, problems, rungs }: LadderResult): Promise<string> {
  const table = await rowsAsText(
    rungs.map((row) => ({
      rung: row.rung,
      removes: row.lines ? `about ${row.lines} lines` : `one ${row.scope ?? 'function'}`,
      hold_out: row.hold_out,
      drop_private: row.drop_private,
      ...sizeColumns(row),
    })),
  );
  const short = rungs.some((row) => row.problems < per_rung)
    ? `Some rungs have fewer than ${per_rung}. A repository gives one package and only a few large regions, so use more repositories to fill them.\n`
    : '';
  const next = problems
    ? `Next:\n  breakpoint eval ${shellWord(set)} --agent SPEC\n  breakpoint stats --set ${shellWord(set)} --curve removed_lines\n`
    : '';
  return `${table}The set "${set}" has ${counted(problems, 'problem')} on its rungs. The column stratum names the rung of each.\n${short}${next}`;
}

export const ladderCommand = defineCommand<LadderOptions>({
  usage: 'ladder [repo...]',
  summary: 'Make a set that ranges from one function to a whole package',
  description: [
    'Make one set of removals in several steps of difficulty, which we call rungs. The first rung removes ' +
      'one function and shows every test. The last removes a whole package and holds out its failing tests.',
    'The command first builds any analysis, environment or baseline that is missing. If it is stopped, ' +
      'the same command resumes.',
  ],
  page: 'reference/datasets.md',
  args: { repo: 'The name of a repository that you have added. Default: all repositories.' },
  flags: [
    new Option('--set <name>', 'The name of the new set. Default: `ladder`.'),
    numberFlag(
      '--per-rung <n>',
      'The most problems for each rung. Repeat the command with a larger number to add more. Default: 10.',
    ),
    numberFlag(
      '--seed <n>',
      'The random seed that chooses the functions and the held-out tests. Default: 0.',
    ),
    sandboxFlag(),
    jobsFlag(),
    ...queueFlags(),
  ],
  examples: ['ladder', 'ladder toolz tinydb --set small --per-rung 5'],
  async run(repos, flags) {
    const data = await ladder({ ...flags, repos });
    return { data, text: () => describe(data), failures: data.failures };
  },
});
