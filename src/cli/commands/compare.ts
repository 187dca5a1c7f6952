import { Option } from 'commander';
import { flagOf } from '../../core/checks.js';
import { InputError } from '../../core/errors.js';
import type { CompareOptions } from '../../index.js';
import { defineCommand, type Output } from '../command.js';
import { listFlag } from '../flags.js';
import { formatFlag, type SheetFormat, type SheetOptions, sheetFlags, sheetsAsText } from '../sheets.js';
import { compare, rank } from '../stoppable.js';
import { studyFlags } from '../study-flags.js';

type CompareFlags = CompareOptions &
  SheetOptions & { format?: SheetFormat; failOnRegression?: boolean; all?: boolean };

async function showRanking(names: string[], flags: CompareFlags): Promise<Output> {
  const idle = (['metrics', 'failOnRegression'] as const).find((name) => flags[name] !== undefined);
  if (idle)
    throw new InputError(`${flagOf(idle)} needs exactly two runs or agents. Name two, or leave it out.`);
  const data = await rank({ ...flags, names });
  const { rankSheets } = await import('../../figures/tables/ranking.js');
  return { data, text: () => sheetsAsText(rankSheets(data), flags.format, flags) };
}

export const compareCommand = defineCommand<CompareFlags>({
  usage: 'compare [a] [b...]',
  summary: 'Test whether two runs or agents differ, or rank several',
  description: [
    'Test whether B solves more or fewer problems than A. The test is paired, so it uses only the ' +
      'problems for which both have a grade. The output also lists the settings in which the two differ, ' +
      'and shows on which kinds of problem B gains.',
    'With more than two names, or with --all, rank them on the problems for which all have a grade. ' +
      "Each pair is tested with Holm's correction, and each rank gets an interval. The limit is 500 agents.",
  ],
  page: 'reference/statistics.md',
  args: {
    a: 'The run or agent to compare against.',
    b: 'The run or agent to compare with A. Give several to rank them all.',
  },
  flags: [
    new Option('--all', 'Rank every agent except `oracle` and `noop`.'),
    listFlag(
      '--metrics <columns>',
      'The metrics by which to compare the problems that A and B solve, separated by commas. Default: ' +
        'the main metrics that vary.',
    ),
    new Option(
      '--fail-on-regression',
      'Exit with code 1 if the verdict is `significant regression`, which means that B solves ' +
        'significantly fewer problems than A.',
    ),
    ...studyFlags(),
    formatFlag(),
    ...sheetFlags(),
  ],
  examples: [
    'compare last-week today --fail-on-regression',
    'compare openai:small openai:large --format markdown',
    'compare --all --set big',
  ],
  async run(names, flags) {
    if (flags.all || names.length !== 2) return showRanking(names, flags);
    const [a = '', b = ''] = names;
    const data = await compare({ ...flags, a, b });
    const { compareSheets, verdictLine } = await import('../../figures/tables/compare.js');
    const hasFailed = flags.failOnRegression && data.verdict === 'significant regression';
    return {
      data,
      text: () => sheetsAsText(compareSheets(data), flags.format, flags),
      problem: hasFailed ? `${verdictLine(data)}.` : undefined,
    };
  },
});
