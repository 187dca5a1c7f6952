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
  summary: 'test whether run or agent B differs from A on the problems that both tried',
  flags: [
    listFlag('--metrics <columns>', 'where to look for the gain (default: the main metrics)'),
    new Option('--fail-on-regression', 'exit 1 if B solves significantly fewer than A'),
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
