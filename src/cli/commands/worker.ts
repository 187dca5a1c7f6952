import { Option } from 'commander';
import { counted } from '../../core/wording.js';
import { type WorkerOptions, worker } from '../../index.js';
import { defineCommand } from '../command.js';
import { jobsFlag, numberFlag, sandboxFlag } from '../flags.js';

export const workerCommand = defineCommand<WorkerOptions>({
  usage: 'worker',
  summary: "run other machines' jobs from a queue, until it is stopped",
  flags: [
    new Option('--queue <url>', 'redis://HOST:PORT, or rediss:// for TLS').makeOptionMandatory(),
    new Option(
      '--store <place>',
      'where this machine reaches the store (default: BREAKPOINT_STORE, else where the coordinator does)',
    ),
    jobsFlag(),
    numberFlag('--concurrency <n>', 'attempts in flight (default: 8, or --jobs if that is more)'),
    numberFlag('--lease <seconds>', 'the silence after which its jobs go to other workers (default: 60)'),
    sandboxFlag(),
  ],
  examples: [
    'worker --queue redis://head:6379',
    'worker --queue rediss://head:6380 --jobs 16 --workspace /scratch/worker',
  ],
  async run(_args, flags) {
    const data = await worker(flags);
    return { data, text: () => `Stopped after ${counted(data.jobs, 'job')}.\n` };
  },
});
