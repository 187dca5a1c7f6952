// Servers that the queue cannot use, and work that could make a worker lose its leases.
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { Redis } from 'ioredis';
import { afterAll, expect, onTestFinished, test, vi } from 'vitest';
import { freePort } from '../../scripts/bench/processes.js';
import { add } from '../../src/index.js';
import { queueName } from '../../src/jobs/queue/messages.js';
import { connect } from '../../src/jobs/queue/redis.js';
import { openSharedStore } from '../../src/store/shared/open.js';
import { startCluster, stopClusters, withRedis } from '../support/cluster.js';
import { newFolder, newPath } from '../support/folders.js';
import { mustRun } from '../support/study.js';

afterAll(stopClusters);

withRedis('Redis Cluster is refused (needs redis-server)', async () => {
  const flags = ['--cluster-enabled', 'yes', '--cluster-port', `${await freePort()}`, '--dir', newFolder({})];
  const { url } = await startCluster({ flags: () => flags });
  for (const address of [url, `${url}/1`])
    await expect(connect(address, () => {})).rejects.toThrow(`${address} is a Redis Cluster`);
});

test.each([
  [403, 'AccessDenied', 's3:ListBucket on the bucket study'],
  [403, 'SignatureDoesNotMatch', 'refused the request: SignatureDoesNotMatch'],
  [404, 'NoSuchBucket', 'refused the request: NoSuchBucket'],
])(
  'a bucket that answers %i %s for a missing file is refused when it is opened',
  async (status, code, cause) => {
    const server = createServer((_, response) =>
      response.writeHead(status).end(`<Error><Code>${code}</Code></Error>`),
    );
    await once(server.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => {
      vi.unstubAllEnvs();
      server.close().closeAllConnections();
    });
    vi.stubEnv('AWS_ENDPOINT_URL', `http://127.0.0.1:${(server.address() as AddressInfo).port}`);
    vi.stubEnv('AWS_ACCESS_KEY_ID', 'dummy-id');
    vi.stubEnv('AWS_SECRET_ACCESS_KEY', 'dummy-secret');
    vi.stubEnv('AWS_EC2_METADATA_DISABLED', 'true');
    await expect(openSharedStore('s3://study/first')).rejects.toThrow(cause);
  },
);

withRedis(
  'a worker keeps its lease while it measures a large graph (needs redis-server)',
  { tags: ['slow'] },
  async () => {
    const size = 10_000;
    const source = Array.from({ length: size }, (_, at) => {
      const calls = [at + 1, 7 * at + 3, 31 * at + 11].map((callee) => `f${callee % size}()`);
      return `def f${at}():\n    return ${calls.join(' + ')}\n`;
    });
    const [workspace, cluster] = [newPath(), await startCluster()];
    await add({ workspace, sources: [newFolder({ 'big/__init__.py': source.join('') }, 'big')] });
    await Promise.all([cluster.addWorker(), cluster.addWorker()]);
    expect(await mustRun(workspace, ['analyze', ...cluster.flags])).toMatch(/big +1 +10,?000/);
    const redis = new Redis(cluster.url);
    onTestFinished(() => redis.disconnect());
    const events = (await redis.xrange(`bull:${queueName('cores')}:events`, '-', '+')).map(
      ([, [, event]]) => event,
    );
    expect(events.filter((event) => event === 'active' || event === 'stalled')).toEqual(['active']);
  },
);
