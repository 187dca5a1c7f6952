import { type Check, doctor } from '../../index.js';
import { defineCommand } from '../command.js';

const describe = ({ name, status, detail, fix }: Check): string =>
  `${status.padEnd(8)}${name.padEnd(12)}${detail}\n${fix ? `${' '.repeat(20)}Fix: ${fix}\n` : ''}`;

export const doctorCommand = defineCommand({
  usage: 'doctor',
  summary: 'Check that this machine is ready',
  description: [
    'Check Python, git, uv, the sandboxes and the workspace, and say how to fix each problem. The ' +
      'output also says which sandbox is used, and what each sandbox restricts on this machine.',
    'The exit code is 1 if something that the main commands need is missing.',
  ],
  page: 'reference/upkeep.md',
  examples: ['doctor'],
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
