import { Option } from 'commander';
import { counted } from '../../core/wording.js';
import { type WorkerOptions, worker } from '../../index.js';
import { defineCommand } from '../command.js';
import { jobsFlag, numberFlag, sandboxFlag } from '../flags.js';

export const workerCommand = defineCommand<WorkerOptions>({
  usage: 'worker',
  summary: 'Run jobs from a queue',
  description: [
    'Take jobs from a queue and run them, until you stop the worker. The jobs come from the ' +
      'coordinator, which is any command that you start with the same --queue. Ctrl-C returns the jobs ' +
      'that are in progress to the queue.',
    "A worker uses its own workspace only as a cache. The results are stored in the coordinator's " +
      'workspace.',
  ],
  page: 'reference/scaling.md',
  flags: [
    new Option(
      '--queue <url>',
      'Required. The Redis or Valkey server that holds the queue. Write `redis://HOST:PORT`, or ' +
        '`rediss://HOST:PORT` for TLS.',
    ).makeOptionMandatory(),
    new Option(
      '--store <place>',
      'Where this machine finds the files that the machines exchange: `s3://BUCKET/PREFIX`, or a ' +
        'shared folder. Default: the variable `BREAKPOINT_STORE`, or else the place that the ' +
        'coordinator uses.',
    ),
    jobsFlag(),
    numberFlag(
      '--concurrency <n>',
      'How many attempts may be in progress at the same time. Default: 8, or --jobs if that is larger.',
    ),
    numberFlag(
      '--lease <seconds>',
      'If this worker does not respond for this long, its jobs go to other workers. Default: 60.',
    ),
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
