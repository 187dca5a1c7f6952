import { Option } from 'commander';
import { printable } from '../../core/printable.js';
import { counted } from '../../core/wording.js';
import type { ExportOptions, ExportResult } from '../../index.js';
import { defineCommand } from '../command.js';
import { listFlag } from '../flags.js';
import { exportSet } from '../stoppable.js';

export function describeExport(result: Omit<ExportResult, 'set' | 'format'>): string {
  const { paths, problems, attempts, notes } = result;
  const what = `${attempts === undefined ? '' : `${counted(attempts, 'attempt')} at `}${counted(problems, 'problem')}`;
  return printable([`Wrote ${what} to ${paths.join(' and ')}`, ...notes, ''].join('\n'));
}

export const exportCommand = defineCommand<ExportOptions & { run?: string[] }>({
  usage: 'export <set>',
  summary: 'Export problems or results',
  description: [
    "Write a set's problems or results in the format of another tool. The files use this workspace's " +
      'problem ids, so results that you import later are matched with their problems.',
  ],
  page: 'reference/exporting.md',
  args: {
    set: 'The name of the set.',
  },
  flags: [
    new Option(
      '--format <name>',
      'Required. For problems: `breakpoint`, `swe-smith` or `harbor`. For results: `samples`, ' +
        '`py-irt`, or `breakpoint` with --results.',
    ).makeOptionMandatory(),
    new Option(
      '--out <path>',
      'Required. Where to write: a file for `breakpoint` and `py-irt`, and a folder for the other ' +
        'formats. For `swe-smith`, it can also be a `.jsonl` or `.parquet` file.',
    ).makeOptionMandatory(),
    new Option('--results', "With `--format breakpoint`, write the set's results instead of its problems."),
    listFlag(
      '--run <name>',
      'Write only the results of this run. This implies --results. Repeat the flag for more. Default: ' +
        'all runs, without `oracle` and `noop` if there are other runs.',
    ),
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
