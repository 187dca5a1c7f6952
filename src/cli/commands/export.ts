import { Option } from 'commander';
import { printable } from '../../core/printable.js';
import { counted } from '../../core/wording.js';
import { type ExportOptions, type ExportResult, exportSet } from '../../index.js';
import { defineCommand } from '../command.js';
import { listFlag } from '../flags.js';

export function describeExport(result: Omit<ExportResult, 'set' | 'format'>): string {
  const { paths, problems, attempts, notes } = result;
  const what = `${attempts === undefined ? '' : `${counted(attempts, 'attempt')} at `}${counted(problems, 'problem')}`;
  return printable([`Wrote ${what} to ${paths.join(' and ')}`, ...notes, ''].join('\n'));
}

export const exportCommand = defineCommand<ExportOptions & { run?: string[] }>({
  usage: 'export <set>',
  summary: "write a set's problems or results in another tool's format",
  flags: [
    new Option('--format <name>', 'breakpoint, swe-smith, harbor, samples or py-irt').makeOptionMandatory(),
    new Option('--out <path>', 'a file for breakpoint and py-irt, else a folder').makeOptionMandatory(),
    new Option('--results', "for breakpoint: the set's results, and not its problems"),
    listFlag('--run <name>', "only this run's results; repeat for more"),
  ],
  examples: [
    'export big --format swe-smith --out dataset',
    'export big --format harbor --out tasks',
    'export big --format breakpoint --run first --out first.jsonl',
  ],
  async run([set = ''], flags) {
    const data = await exportSet({ ...flags, set, runs: flags.run });
    return { data, text: () => describeExport(data) };
  },
});
