import { Option } from 'commander';
import { type ReportOptions, report } from '../../index.js';
import { defineCommand } from '../command.js';
import { pooledFlag, studyFlags } from '../study-flags.js';

export const reportCommand = defineCommand<ReportOptions>({
  usage: 'report',
  summary: 'write one HTML file with every figure that the data supports',
  flags: [
    new Option('--out <file>', 'the file to write (default: report.html in the workspace)'),
    ...studyFlags(),
    pooledFlag(),
  ],
  examples: ['report', 'report --out study.html'],
  async run(_args, flags) {
    const data = await report(flags);
    return { data, text: () => `${data.path}\n` };
  },
});
