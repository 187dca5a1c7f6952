// Real Redis, real worker processes and real pytest. The model's replies are scripted.
import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Queue } from 'bullmq';
import { Redis } from 'ioredis';
import { afterAll, beforeAll, describe, expect, onTestFinished } from 'vitest';
import { kill, said } from '../../scripts/bench/processes.js';
import { REDIS } from '../../scripts/bench/queue/redis-server.js';
import { packagePath } from '../../src/core/package.js';
import { add, sql } from '../../src/index.js';
import { queueName } from '../../src/jobs/queue/messages.js';
import { cli, startCli } from '../support/cli.js';
import { startCluster, stopClusters, withRedis } from '../support/cluster.js';
import { contentsOf, newFolder, newPath } from '../support/folders.js';
import { scriptedModel } from '../support/model-server.js';
import { SANDBOX } from '../support/sandbox.js';
import { SHOP } from '../support/shop.js';
import { DISCOUNT } from '../support/shop-set.js';
import { fileOf } from '../support/studies.js';
import { findingsIn, KEY, mustRun, stepsOf, until } from '../support/study.js';

const steps = stepsOf(newFolder(SHOP, 'shop'));
const workspace = newPath();
const rows = async (query: string) => (await sql({ workspace, query })).rows;

afterAll(stopClusters);

describe.skipIf(!REDIS && !process.env.CI)('two workers (need redis-server)', () => {
  let cluster: Awaited<ReturnType<typeof startCluster>>;
  let workers: Awaited<ReturnType<typeof cluster.addWorker>>[];

  beforeAll(async () => {
    cluster = await startCluster();
    workers = await Promise.all([cluster.addWorker(), cluster.addWorker()]);
    await mustRun(workspace, steps.add);
    await mustRun(workspace, [...steps.analyze, ...cluster.flags]);
    await mustRun(workspace, ['select', 'one', '--sql', "FROM functions WHERE qualname = 'discount'"]);
    await mustRun(workspace, [
      'corrupt',
      'one',
      '--min-failing',
      '2',
      '--sandbox',
      SANDBOX,
      ...cluster.flags,
    ]);
  });

  /** A run of three attempts, whose model holds its replies until it is let go. */
  async function heldRun(name: string) {
    let letGo: () => void;
    const gate = new Promise<void>((resolve) => {
      letGo = resolve;
    });
    const { baseUrl, requests } = await scriptedModel(() =>
      gate.then(() => [['submit_attempt', { code: DISCOUNT }]]),
    );
    const args = [
      'eval',
      'one',
      '--agent',
      `openai:${name}`,
      '--run',
      name,
      '--base-url',
      baseUrl,
      '--samples',
      '3',
      '--sandbox',
      SANDBOX,
      ...cluster.flags,
    ];
    const command = startCli(workspace, args);
    onTestFinished(() => kill(command.child));
    await Promise.race([
      until(() => requests.length === 3),
      command.finished.then(({ stderr }) => expect.fail(stderr)),
    ]);
    const expectWhole = async () => {
      expect(await rows(`SELECT sample, solved FROM results WHERE run = '${name}' ORDER BY 1`)).toEqual(
        [0, 1, 2].map((sample) => ({ sample, solved: true })),
      );
    };
    return { ...command, args, requests, letGo, expectWhole };
  }

  withRedis(
    'every kind of job gives what it gives locally, and the coordinator builds nothing',
    { tags: ['slow'] },
    async () => {
      const [local, queued] = [newPath(), newPath()];
      const { baseUrl } = await scriptedModel(() => [
        [
          'submit_bug',
          {
            code: DISCOUNT.replace('100 -', '90 -').replace(
              '\n',
              '\n    """Take a whole percentage off, rounding down."""\n',
            ),
          },
        ],
      ]);
      const all = [
        ...Object.values(steps),
        ['corrupt', 's', '--multi', '2', '--min-failing', '2', '--sandbox', SANDBOX],
        ['select', 'bugs', '--sql', "FROM functions WHERE qualname = 'discount'"],
        [
          'corrupt',
          'bugs',
          '--method',
          'llm',
          '--model',
          'openai:writer',
          '--base-url',
          baseUrl,
          '--sandbox',
          SANDBOX,
        ],
        ['regrade', 's-noop', '--sandbox', SANDBOX],
      ];
      for (const args of all)
        await Promise.all([
          mustRun(local, args, KEY),
          mustRun(queued, [...args, ...(/^(add|select)$/.test(args[0]) ? [] : cluster.flags)]),
        ]);
      const findings = await findingsIn(queued);
      expect(findings).toEqual(await findingsIn(local));
      expect(new Set(findings.problems.map(({ method, n_corruptions }) => method + n_corruptions))).toEqual(
        new Set(['remove1', 'remove2', 'mutate1', 'llm1']),
      );
      expect(existsSync(join(queued, 'cache', 'environments'))).toBe(false);
      for (const { folder } of workers) expect(readdirSync(join(folder, 'cache', 'studies'))).not.toEqual([]);
    },
  );

  withRedis(
    'a killed coordinator loses nothing, and nothing is paid for twice',
    { tags: ['slow'] },
    async () => {
      const run = await heldRun('coordinator');
      await kill(run.child);
      expect([run.child.signalCode, await rows("FROM results WHERE run = 'coordinator'")]).toEqual([
        'SIGKILL',
        [],
      ]);
      run.letGo();
      await mustRun(workspace, run.args);
      await run.expectWhole();
      expect(run.requests.map(({ authorization }) => authorization)).toEqual(
        Array(3).fill(`Bearer ${KEY.OPENAI_API_KEY}`),
      );
    },
  );

  withRedis('nor does a Redis that restarts empty', { tags: ['slow'] }, async () => {
    const run = await heldRun('redis');
    const back = said(run.child, 'stderr', 'Reconnected to');
    await cluster.restartRedis();
    await back;
    run.letGo();
    expect((await run.finished).code).toBe(0);
    await run.expectWhole();
    expect(run.requests).toHaveLength(3);
  });

  withRedis(
    'a job that is delivered twice, during its run or after it, is done once, and holds no key',
    { tags: ['slow'] },
    async () => {
      const run = await heldRun('twice');
      const connection = new Redis(cluster.url, { maxRetriesPerRequest: null });
      const queue = new Queue(queueName('attempts'), { connection });
      onTestFinished(() => queue.close().then(() => connection.disconnect()));
      const jobs = await queue.getActive();
      expect(jobs).toHaveLength(3);
      const deliver = () => Promise.all(jobs.map(({ name, data, opts }) => queue.add(name, data, opts)));
      await queue.obliterate({ force: true });
      await deliver();
      run.letGo();
      expect((await run.finished).code).toBe(0);
      await deliver();
      await until(async () => (await queue.getJobCountByTypes('active', 'prioritized', 'waiting')) === 0);
      await run.expectWhole();
      expect(run.requests).toHaveLength(3);
      expect(JSON.stringify([jobs.map(({ data }) => data), contentsOf(cluster.store)])).not.toContain(
        KEY.OPENAI_API_KEY,
      );
    },
  );

  withRedis("a killed worker's jobs go to the other", async () => {
    const run = await heldRun('worker');
    await kill(workers[0].child);
    run.letGo();
    expect((await run.finished).code).toBe(0);
    await run.expectWhole();
    expect(run.requests.length).toBeGreaterThan(3);
  });

  withRedis(
    "a provider's error is stored as one, and the next command tries again",
    { tags: ['slow'] },
    async () => {
      let isDown = true;
      const { baseUrl, requests } = await scriptedModel(() =>
        isDown ? { status: 400, message: 'Not today' } : [['submit_attempt', { code: DISCOUNT }]],
      );
      const args = [
        'eval',
        'one',
        '--agent',
        'openai:flaky',
        '--instructions',
        fileOf('Be brief.', 'brief.md'),
        '--base-url',
        baseUrl,
        '--sandbox',
        SANDBOX,
        ...cluster.flags,
      ];
      expect(await cli(workspace, ...args)).toMatchObject({
        code: 1,
        stderr: expect.stringContaining('Not today'),
      });
      isDown = false;
      await mustRun(workspace, args);
      expect(requests.at(-1)?.messages[1]?.content).toMatch(/\n\nBe brief\.$/);
      expect(
        await rows(
          "SELECT solved, (SELECT count(*) FROM attempt_errors e WHERE e.attempt_id = r.attempt_id) AS errors FROM results r WHERE agent = 'openai:flaky'",
        ),
      ).toEqual([{ solved: true, errors: 1 }]);
    },
  );

  withRedis(
    'an agent whose variable differs on the worker is refused, and not run as if it were the same',
    async () => {
      const args = [
        'eval',
        'one',
        '--agent',
        'command:true',
        '--env',
        'OPENAI_API_KEY',
        '--env',
        'HOME',
        '--sandbox',
        SANDBOX,
        ...cluster.flags,
      ];
      expect(await startCli(workspace, args, { HOME: newFolder({}) }).finished).toMatchObject({
        code: 2,
        stderr: expect.stringMatching(
          /differs from the agent on the coordinator.*\nThis error happened on the worker/,
        ),
      });
    },
  );

  withRedis('Ctrl-C stops a worker, and one of another version is refused', { tags: ['slow'] }, async () => {
    workers[1].child.kill('SIGINT');
    expect(await workers[1].finished).toMatchObject({
      code: 130,
      stdout: expect.stringContaining('Stopped after'),
    });
    const other = newFolder({});
    for (const part of ['dist', 'src', 'package.json'])
      cpSync(packagePath(part), join(other, part), { recursive: true });
    symlinkSync(packagePath('node_modules'), join(other, 'node_modules'));
    writeFileSync(join(other, 'dist', 'core', 'hash.js'), '\n// Another release.\n', { flag: 'a' });
    const waiting = startCli(workspace, ['eval', 'one', '--agent', 'search', ...cluster.flags]);
    await said(waiting.child, 'stderr', 'worker');
    const start = () =>
      execFileSync(process.execPath, [join(other, 'dist/cli/main.js'), 'worker', '--queue', cluster.url], {
        cwd: other,
        stdio: 'pipe',
      });
    expect(start).toThrow(/This worker is refused: it has version/);
    waiting.child.kill('SIGINT');
    expect((await waiting.finished).code).toBe(130);
  });
});

withRedis(
  'a password and TLS work, and the password is never shown (needs redis-server)',
  { tags: ['slow'] },
  async () => {
    const folder = newFolder({});
    const [key, cert] = [join(folder, 'key.pem'), join(folder, 'cert.pem')];
    const subject = ['-subj', '/CN=localhost', '-addext', 'subjectAltName=IP:127.0.0.1'];
    execFileSync(
      'openssl',
      ['req', '-x509', '-newkey', 'rsa:2048', '-nodes', '-keyout', key, '-out', cert, ...subject],
      { stdio: 'pipe' },
    );
    const env = { NODE_EXTRA_CA_CERTS: cert };
    const tls = ['--port', '0', '--tls-cert-file', cert, '--tls-key-file', key, '--tls-auth-clients', 'no'];
    const cluster = await startCluster({
      flags: (port) => [...tls, '--tls-port', String(port), '--requirepass', 'se@cret/1'],
      url: (port) => `rediss://127.0.0.1:${port}`,
      env,
    });
    await cluster.addWorker(newPath(), { BREAKPOINT_QUEUE_PASSWORD: 'se@cret/1' });
    const place = newPath();
    await mustRun(place, steps.add);
    const analyze = (login: string, more: object) =>
      startCli(
        place,
        ['analyze', '--queue', cluster.url.replace('//', `//${login}`), '--store', cluster.store],
        more,
      ).finished;
    const results = [
      await analyze('', env),
      await analyze(':wrongcret@', env),
      await analyze(':se%40cret%2F1@', {}),
      await analyze(':se%40cret%2F1@', env),
    ];
    expect(results).toMatchObject([
      { code: 2, stderr: expect.stringContaining('refused the password') },
      { code: 2, stderr: expect.stringContaining('refused the password') },
      { code: 1, stderr: expect.stringContaining('NODE_EXTRA_CA_CERTS') },
      { code: 0, stdout: expect.stringMatching(/shop +2 +4/) },
    ]);
    expect(JSON.stringify(results)).not.toContain('cret');
  },
);

withRedis.each([
  [['--queue', 'redis://127.0.0.1:1'], 'needs --store'],
  [['--store', 'x'], 'Add --queue'],
  [['--queue', 'localhost:6379', '--store', 'x'], 'must be a URL'],
  [['--queue', 'redis://127.0.0.1:1', '--store', 'gs://x'], 'must be s3://'],
])('analyze %j is refused', async (flags, message) => {
  const place = newPath();
  await add({ workspace: place, sources: [steps.add[1]] });
  expect(await cli(place, 'analyze', ...flags)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(message),
  });
});
