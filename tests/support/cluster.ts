import type { ChildProcess } from 'node:child_process';
import { test } from 'vitest';
import { freePort, kill, said } from '../../scripts/bench/processes.js';
import { REDIS, startRedis } from '../../scripts/bench/queue/redis-server.js';
import { startCli } from './cli.js';
import { newPath } from './folders.js';
import { KEY } from './study.js';

/** It skips where redis-server is not on the PATH, and must run in CI. */
export const withRedis = test.skipIf(!REDIS && !process.env.CI);

const children: ChildProcess[] = [];

/** A file that starts a cluster calls this after its tests. */
export const stopClusters = () => Promise.all(children.splice(0).map((child) => kill(child)));

/** A Redis, a store, and workers that each have a folder of their own. */
export async function startCluster({
  flags = (_port: number) => [],
  url = (port: number) => `redis://127.0.0.1:${port}`,
  store = newPath('store'),
  env = {},
} = {}) {
  const port = await freePort();
  const start = async () => children[children.push(await startRedis(port, ...flags(port))) - 1];
  let redis = await start();
  return {
    url: url(port),
    store,
    flags: ['--queue', url(port), '--store', store],
    async restartRedis() {
      await kill(redis);
      redis = await start();
    },
    async addWorker(folder = newPath('worker'), more: object = KEY) {
      const worker = startCli(
        folder,
        ['worker', '--queue', url(port), '--jobs', '1', '--concurrency', '2', '--lease', '3'],
        { ...env, ...more },
      );
      children.push(worker.child);
      await said(worker.child, 'stderr', 'Taking jobs');
      return { ...worker, folder };
    },
  };
}
