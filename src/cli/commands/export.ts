import { Option } from 'commander';
import { printable } from '../../core/printable.js';
import { counted } from '../../core/wording.js';
import type { ExportOptions, ExportResult } from '../../index.js';
import { defineCommand } from '../command.js';
import { listFlag } from '../flags.js';
import { exportSet } from '../stoppable.js';

export function describeExport(result: Omit<ExportResult, 'set' | 'format'>): string {
  const { paths, problems, attempts, content_hash, notes } = result;
  const what = `${attempts === undefined ? '' : `${counted(attempts, 'attempt')} at `}${counted(problems, 'problem')}`;
  return printable(
    [
      `Wrote ${what} to ${paths.join(' and ')}`,
      ...(content_hash ? [`Content hash: ${content_hash}`] : []),
      ...notes,
      '',
    ].join('\n'),
  );
}

export const exportCommand = defineCommand<ExportOptions & { run?: string[] }>({
  usage: 'export <set>',
  summary: 'Export problems or results',
  description: [
    "Write a set's problems or results in the format of another tool. The files use this workspace's " +
      'problem ids, so results that you import later are matched with their problems.',
    "To publish a dataset, use `--format bundle`. Hugging Face's `datasets` loads the folder, and " +
      '`import problems FOLDER` restores the set in any workspace, ready to run.',
  ],
  page: 'reference/exporting.md',
  args: {
    set: 'The name of the set. For a bundle, it can be the name that was given to `select --split`.',
  },
  flags: [
    new Option(
      '--format <name>',
      'Required. For problems: `bundle`, `breakpoint`, `swe-smith` or `harbor`. For results: `samples`, ' +
        '`py-irt`, or `breakpoint` with --results.',
    ).makeOptionMandatory(),
    new Option(
      '--out <path>',
      'Required. Where to write: a file for `breakpoint` and `py-irt`, and a folder for the other ' +
        'formats. For `swe-smith`, it can also be a `.jsonl` or `.parquet` file.',
    ).makeOptionMandatory(),
    new Option(
      '--results',
      "With `--format breakpoint`, write the set's results instead of its problems. With `--format bundle`, write both.",
    ),
    listFlag(
      '--run <name>',
      'Write only the results of this run. This implies --results. Repeat the flag for more. Default: ' +
        'all runs, without `oracle` and `noop` if there are other runs. A bundle keeps those two.',
    ),
  ],
  examples: [
    'export big --format bundle --results --out release',
    'export big --format swe-smith --out dataset',
    'export big --format harbor --out tasks',
    'export big --format breakpoint --run first --out first.jsonl',
  ],
  async run([set = ''], flags) {
    const data = await exportSet({ ...flags, set, runs: flags.run });
    return { data, text: () => describeExport(data) };
  },
});
