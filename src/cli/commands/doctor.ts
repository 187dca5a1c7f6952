import { type Check, doctor } from '../../index.js';
import { defineCommand } from '../command.js';

const describe = ({ name, status, detail, fix }: Check): string =>
  `${status.padEnd(8)}${name.padEnd(12)}${detail}\n${fix ? `${' '.repeat(20)}Fix: ${fix}\n` : ''}`;

export const doctorCommand = defineCommand({
  usage: 'doctor',
  summary: 'check Python, git and the sandbox, and say how to fix what is missing',
  examples: ['doctor'],
  async run(_args, flags) {
    const data = await doctor(flags);
    const failed = data.filter(({ status }) => status === 'failed').map(({ name }) => name);
    return {
      data,
      text: () => data.map(describe).join(''),
      problem: failed.length ? `Fix these first: ${failed.join(', ')}.` : undefined,
    };
  },
});
