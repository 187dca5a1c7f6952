import { Option } from 'commander';
import { type ReportOptions, report } from '../../index.js';
import { defineCommand } from '../command.js';

export const reportCommand = defineCommand<ReportOptions>({
  usage: 'report',
  summary: 'write one HTML file of solve rate against difficulty',
  flags: [new Option('--out <file>', 'the file to write (default: report.html in the workspace)')],
  examples: ['report', 'report --out study.html'],
  async run(_args, flags) {
    const data = await report(flags);
    return { data, text: () => `${data.path}\n` };
  },
});
