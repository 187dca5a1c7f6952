// Jobs a second and the coordinator's memory, for small jobs through real Redis, two workers and a folder as the
// store, beside BullMQ alone with empty jobs. Argument: the number of jobs (default 100,000).
import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { Queue, QueueEvents } from 'bullmq';
import { Redis } from 'ioredis';
import { shortHash } from '../../../src/core/hash.js';
import { packagePath } from '../../../src/core/package.js';
import { withScratchFolder } from '../../../src/core/scratch.js';
import { add } from '../../../src/index.js';
import { withQueue } from '../../../src/jobs/queue/coordinator.js';
import { currentRepos } from '../../../src/repos/catalog.js';
import { listInbox } from '../../../src/store/inbox.js';
import { publish } from '../../../src/store/records.js';
import { Workspace } from '../../../src/store/workspace.js';
import { describeMachine, printTable } from '../engine/setup.js';
import { freePort, kill, said } from '../processes.js';
import { startRedis } from './redis-server.js';

/** Returns the seconds that `work` takes with two workers at hand. */
async function timed(
  kind: string,
  url: string,
  scratch: string,
  work: () => Promise<unknown>,
): Promise<number> {
  const program = packagePath('scripts/bench/queue/small-jobs.ts');
  const workers = ['a', 'b'].map((name) =>
    spawn(process.execPath, ['--import', 'tsx', program, kind, url, join(scratch, name)]),
  );
  try {
    await Promise.all(workers.map((worker) => said(worker, 'stderr', 'Taking jobs')));
    const started = performance.now();
    await work();
    return (performance.now() - started) / 1000;
  } finally {
    await Promise.all(workers.map((worker) => kill(worker)));
  }
}

async function ours(url: string, scratch: string, count: number): Promise<number> {
  const workspace = new Workspace(join(scratch, 'coordinator'));
  await add({ workspace: workspace.root, sources: [packagePath('data', 'invariants')] });
  const { id: repo_id = '', environment_id = '' } = currentRepos(workspace)[0] ?? {};
  const trace = { environment_id, analysis_id: repo_id, completed: false, can_swap: false, lean: false };
  const { id: trace_id } = publish(workspace, 'trace', repo_id, {
    ...trace,
    dependent_tests: [],
    opaque_tests: [],
    preloaded: [],
    tables: {},
  });
  const context = { workspace, signal: new AbortController().signal, onEvent() {} };
  const settings = {
    url,
    store: join(scratch, 'store'),
    sandbox: 'none' as const,
    runs_model_code: false,
    variables: [],
  };
  const targetsOf = (at: number) => [
    { function_id: shortHash('function', at), path: 'a.py', qualname: 'f', ordinal: 0, start_line: 1 },
  ];
  // All are asked for at once, as a stage may do.
  const seconds = await timed('ours', url, scratch, () =>
    withQueue(context, settings, (executor) =>
      Promise.all(
        Array.from({ length: count }, (_, at) =>
          executor.run({ kind: 'screen', repo_id, trace_id, targets: targetsOf(at) }),
        ),
      ),
    ),
  );
  const stored = listInbox(workspace).filter(({ kind }) => kind === 'screening').length;
  if (stored !== count) throw new Error(`${stored} records came back from ${count} jobs.`);
  return seconds;
}

async function bare(url: string, scratch: string, count: number): Promise<number> {
  const connection = new Redis(url, { maxRetriesPerRequest: null });
  const [queue, events] = [new Queue('bare', { connection }), new QueueEvents('bare', { connection })];
  await events.waitUntilReady();
  const seconds = await timed('bare', url, scratch, async () => {
    let done = 0;
    const finished = new Promise((resolve) =>
      events.on('completed', () => ++done === count && resolve(done)),
    );
    for (let sent = 0; sent < count; sent += 500)
      await queue.addBulk(
        Array.from({ length: Math.min(500, count - sent) }, () => ({
          name: 'job',
          data: {},
          opts: { removeOnComplete: true },
        })),
      );
    await finished;
  });
  await Promise.all([queue.close(), events.close()]);
  connection.disconnect();
  return seconds;
}

export async function run([given = '100000']: string[]): Promise<void> {
  describeMachine();
  const [count, port] = [Number(given), await freePort()];
  const [url, redis] = [`redis://127.0.0.1:${port}`, await startRedis(port)];
  await withScratchFolder(async (scratch) => {
    const seconds = await ours(url, scratch, count);
    const megabytes = Math.round(process.resourceUsage().maxRSS / 1024);
    const peer = await bare(url, scratch, count);
    printTable([
      {
        jobs: count,
        'jobs a second': Math.round(count / seconds),
        'BullMQ alone': Math.round(count / peer),
        'times as slow': seconds / peer,
        "coordinator's peak MB": megabytes,
      },
    ]);
  }).finally(() => kill(redis));
}
