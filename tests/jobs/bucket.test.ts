// The queue with a real S3-compatible server as its store.
import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { CreateBucketCommand, S3Client } from '@aws-sdk/client-s3';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { freePort, kill } from '../../scripts/bench/processes.js';
import { REDIS } from '../../scripts/bench/queue/redis-server.js';
import { findProgram } from '../../src/sandbox/programs.js';
import { startCli } from '../support/cli.js';
import { startCluster, stopClusters } from '../support/cluster.js';
import { newFolder, newPath } from '../support/folders.js';
import { SHOP } from '../support/shop.js';
import { findingsIn, mustRun, stepsOf, until } from '../support/study.js';

const weed = findProgram('weed');

async function startSeaweed(): Promise<Record<string, string>> {
  const credentials = { accessKeyId: 'dummy-id', secretAccessKey: 'dummy-secret' };
  const identity = {
    name: 'test',
    credentials: [{ accessKey: credentials.accessKeyId, secretKey: credentials.secretAccessKey }],
    actions: ['Admin', 'Read', 'Write', 'List'],
  };
  const folder = newFolder({ 's3.json': JSON.stringify({ identities: [identity] }) });
  const ports: Record<string, number> = {};
  for (const part of ['master', 'volume', 'filer', 's3'])
    for (const kind of ['port', 'port.grpc']) ports[`${part}.${kind}`] = await freePort();
  const flags = Object.entries(ports).map(([name, port]) => `-${name}=${port}`);
  const args = [
    'server',
    '-ip=127.0.0.1',
    '-ip.bind=127.0.0.1',
    `-dir=${folder}`,
    '-master.volumeSizeLimitMB=64',
    '-s3',
    '-s3.port.iceberg=0',
    `-s3.config=${join(folder, 's3.json')}`,
    ...flags,
  ];
  const server = spawn(weed, args, { cwd: folder, stdio: 'ignore' });
  onTestFinished(() => kill(server));
  const endpoint = `http://127.0.0.1:${ports['s3.port']}`;
  const client = new S3Client({ endpoint, credentials, region: 'us-east-1', forcePathStyle: true });
  await until(() => {
    expect(server.exitCode).toBeNull();
    return client.send(new CreateBucketCommand({ Bucket: 'study' })).then(
      () => true,
      () => false,
    );
  });
  return {
    AWS_ENDPOINT_URL: endpoint,
    AWS_ACCESS_KEY_ID: credentials.accessKeyId,
    AWS_SECRET_ACCESS_KEY: credentials.secretAccessKey,
    AWS_EC2_METADATA_DISABLED: 'true',
  };
}

const withBucket = test.skipIf((!weed || !REDIS) && !process.env.CI);
const { add, select, ...rest } = stepsOf(newFolder(SHOP, 'shop'));

afterAll(stopClusters);

withBucket(
  "a job goes through a bucket, and a wrong key is refused (needs redis-server and SeaweedFS's weed)",
  async () => {
    const env = await startSeaweed();
    const cluster = await startCluster({ store: 's3://study/first', env });
    const workspace = newPath();
    await Promise.all([cluster.addWorker(), mustRun(workspace, add)]);
    const analyze = ['analyze', ...cluster.flags];
    expect(
      await startCli(workspace, analyze, { ...env, AWS_SECRET_ACCESS_KEY: 'wrong' }).finished,
    ).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('The store s3://study/first refused'),
    });
    expect(await mustRun(workspace, analyze, env)).toMatch(/shop +2 +4/);
  },
);

withBucket(
  "a study through a bucket equals a local one (needs redis-server and SeaweedFS's weed)",
  { tags: ['slow'] },
  async () => {
    const env = await startSeaweed();
    const cluster = await startCluster({ store: 's3://study/first', env });
    await Promise.all([cluster.addWorker(), cluster.addWorker()]);
    const [local, remote] = [newPath(), newPath()];
    for (const args of [add, rest.analyze, rest.screen, select, rest.remove, rest.mutate, rest.eval])
      await Promise.all([
        mustRun(local, args),
        mustRun(remote, [...args, ...(args === add || args === select ? [] : cluster.flags)], env),
      ]);
    expect(await findingsIn(remote)).toEqual(await findingsIn(local));
  },
);
