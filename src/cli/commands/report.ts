import { Option } from 'commander';
import type { ReportOptions } from '../../index.js';
import { defineCommand } from '../command.js';
import { report } from '../stoppable.js';
import { pooledFlag, studyFlags } from '../study-flags.js';

export const reportCommand = defineCommand<ReportOptions>({
  usage: 'report',
  summary: 'Write an HTML report of the results, or the files for a paper',
  description: [
    'Write one HTML file that works offline, and print its path. The report has a section for each set ' +
      'that has graded attempts. A section shows the solve rates, every figure that the data supports, ' +
      'and how the set and its runs were made.',
    'The report also describes the functions of the workspace, and each set that has no attempts yet.',
    'With --paper, write every figure, caption and table as a file of its own instead, with the commands that make these files again.',
  ],
  page: 'reference/figures.md',
  flags: [
    new Option('--out <file>', 'The file to write. Default: `report.html` in the workspace.'),
    new Option('--paper <folder>', 'Write the figures, captions and tables for a paper into this folder.'),
    new Option(
      '--settings <file>',
      'With --paper, a TOML file that chooses and renames agents, and sets sizes, bins and labels.',
    ),
    ...studyFlags(),
    pooledFlag(),
  ],
  examples: ['report', 'report --out study.html', 'report --paper figures --settings paper.toml'],
  async run(_args, flags) {
    const data = await report(flags);
    return { data, text: () => `${data.path}\n` };
  },
});
