import { Option } from 'commander';
import { type CompareOptions, compare } from '../../index.js';
import { defineCommand } from '../command.js';
import { listFlag } from '../flags.js';
import { formatFlag, type SheetFormat, sheetsAsText } from '../sheets.js';
import { studyFlags } from '../study-flags.js';

export const compareCommand = defineCommand<
  CompareOptions & { format?: SheetFormat; failOnRegression?: boolean }
>({
  usage: 'compare <a> <b>',
  summary: 'Test whether two runs or agents differ',
  description: [
    'Test whether B solves more or fewer problems than A. The test is paired, so it uses only the ' +
      'problems for which both have a grade. The output also lists the settings in which the two differ, ' +
      'and shows on which kinds of problem B gains.',
  ],
  page: 'reference/statistics.md',
  args: {
    a: 'The run or agent to compare against.',
    b: 'The run or agent to compare with A.',
  },
  flags: [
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
  ],
  examples: [
    'compare last-week today --fail-on-regression',
    'compare openai:small openai:large --format markdown',
  ],
  async run([a = '', b = ''], flags) {
    const data = await compare({ ...flags, a, b });
    const { compareSheets, verdictLine } = await import('../../figures/tables/compare.js');
    const hasFailed = flags.failOnRegression && data.verdict === 'significant regression';
    return {
      data,
      text: () => sheetsAsText(compareSheets(data), flags.format),
      problem: hasFailed ? `${verdictLine(data)}.` : undefined,
    };
  },
});
