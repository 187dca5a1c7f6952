import { Option } from 'commander';
import { printable } from '../../core/printable.js';
import { type Check, type DoctorOptions, doctor } from '../../index.js';
import { defineCommand } from '../command.js';

const FILES_SHOWN = 20;

function describe({ name, status, detail, fix, files = [] }: Check): string {
  const lines = [
    `${status.padEnd(8)}${name.padEnd(12)}${detail}`,
    ...files
      .toSorted((a, b) => Number(b.state === 'lost') - Number(a.state === 'lost'))
      .slice(0, FILES_SHOWN)
      .map(
        ({ path, fault, state, made_by: [command] }) =>
          `${state}: ${path} (${fault}${command ? `, from "${command}"` : ''})`,
      ),
    ...(files.length > FILES_SHOWN
      ? [`There are ${files.length - FILES_SHOWN} more. --json lists them all.`]
      : []),
    ...(fix ? `Fix: ${fix}`.split('\n') : []),
  ];
  return printable(`${lines.join(`\n${' '.repeat(20)}`)}\n`);
}

export const doctorCommand = defineCommand<DoctorOptions>({
  usage: 'doctor',
  summary: 'Check this machine and the stored data',
  description: [
    'Check Python, git, uv, the sandboxes and the workspace, and say how to fix each problem. The ' +
      'output also says which sandbox is used, and what each sandbox restricts on this machine.',
    'Every record and blob (a stored file) is checked against its hash and its references.',
    'The exit code is 1 if something that the main commands need is missing, or if stored data is damaged.',
  ],
  page: 'reference/upkeep.md',
  flags: [
    new Option(
      '--repair',
      'Restore damaged files from their second copies. For files without a copy, print the commands that make them ' +
        "again. Nothing is deleted: damaged files move to the workspace's folder `damaged`.",
    ),
    new Option('--forget', 'Repair, and stop warning about lost records that you cannot make again.'),
  ],
  examples: ['doctor', 'doctor --repair'],
  async run(_args, flags) {
    const data = await doctor(flags);
    const failed = data.filter(({ status }) => status === 'failed').map(({ name }) => name);
    return {
      data,
      text: () => data.map(describe).join(''),
      problem: failed.length
        ? `These checks failed, and you need to fix them first: ${failed.join(', ')}.`
        : undefined,
    };
  },
});
