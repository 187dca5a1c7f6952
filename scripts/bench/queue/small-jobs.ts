// The two workers of the benchmark of the queue. Run as a program, this is one of them.
import { Worker } from 'bullmq';
import { Redis } from 'ioredis';
import { shortHash } from '../../../src/core/hash.js';
import { runWorker } from '../../../src/jobs/queue/worker.js';
import type { runJob } from '../../../src/jobs/run-job.js';
import type { JobContext, SpecOf } from '../../../src/jobs/spec.js';
import { publish } from '../../../src/store/records.js';
import { Workspace } from '../../../src/store/workspace.js';

const SLOTS = 32;

/** It does nothing but publish one small record, so all that is timed is the queue's own work. */
const smallJob = async (spec: SpecOf<'screen'>, { workspace }: JobContext): Promise<unknown> =>
  publish(workspace, 'screening', shortHash('screening', spec), {
    environment_id: spec.repo_id,
    functions: [],
  });

const [kind, url = '', folder] = process.argv.slice(2);
if (kind === 'bare') {
  await new Worker('bare', async () => {}, {
    connection: new Redis(url, { maxRetriesPerRequest: null }),
    concurrency: SLOTS,
  }).waitUntilReady();
  console.error('Taking jobs');
} else {
  await runWorker(
    {
      workspace: new Workspace(folder),
      url,
      store: undefined,
      sandbox: 'none',
      cores: SLOTS,
      attempts: 1,
      leaseSeconds: 60,
      signal: new AbortController().signal,
      onEvent: (event) => event.type === 'notice' && console.error(event.message),
    },
    {
      handle: smallJob as typeof runJob,
      checks: { sandboxFor: async () => 'none', before: async () => {}, after() {} },
    },
  );
}
