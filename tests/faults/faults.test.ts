// Faults on one machine. The model's replies are scripted.

import { execFileSync, spawnSync } from 'node:child_process';
import {
  existsSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  truncateSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { packagePath } from '../../src/core/package.js';
import { withDatabase } from '../../src/db/connection.js';
import { add, calibrate, clean, importResults, remove, sql, status } from '../../src/index.js';
import { cli, startCli } from '../support/cli.js';
import { copyWorkspace } from '../support/fixtures.js';
import { contentsOf, newFolder, newPath } from '../support/folders.js';
import { processesIn, unbrokenStudy } from '../support/kills.js';
import { scriptedModel } from '../support/model-server.js';
import { SANDBOX, testIn } from '../support/sandbox.js';
import { SHOP } from '../support/shop.js';
import { DISCOUNT } from '../support/shop-set.js';
import { fileOf, outcomes } from '../support/studies.js';
import { findingsIn, KEY, mustRun, until } from '../support/study.js';

let study: Awaited<ReturnType<typeof unbrokenStudy>>;
beforeAll(async () => {
  study = await unbrokenStudy();
});

const copy = (): string => copyWorkspace(study.workspace, newPath());

const count = async (workspace: string, from: string) =>
  (await sql({ workspace, query: `SELECT count(*) AS n FROM ${from}` })).rows[0].n;
const evalArgs = (...more: string[]) => ['eval', 's', '--sandbox', SANDBOX, ...more];

test("a kill in the middle of eval leaves an unbroken run's records", () => study.survive(0, 1, 'eval'));

test.each([0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10])(
  "five kills with seed %i leave an unbroken run's records",
  { tags: ['slow'] },
  (seed) => study.survive(seed, 5),
);

for (const sandbox of ['bubblewrap', 'landlock', 'none'] as const) {
  testIn(sandbox)(
    `an installer does not outlive a command that is killed, in ${sandbox}`,
    async () => {
      const workspace = newPath();
      await add({
        workspace,
        sources: [newFolder(SHOP, 'shop')],
        install: 'touch "$VIRTUAL_ENV/started"; sleep 300',
      });
      const { child, finished } = startCli(workspace, ['screen', '--sandbox', sandbox]);
      const environments = join(workspace, 'cache', 'environments');
      const hasStarted = (name: string) => existsSync(join(environments, name, 'venv', 'started'));
      await until(() => existsSync(environments) && readdirSync(environments).some(hasStarted));
      expect(processesIn(workspace)).not.toEqual([]);
      child.kill('SIGKILL');
      await finished;
      await expect.poll(() => processesIn(workspace), { timeout: 30_000 }).toEqual([]);
    },
    sandbox === SANDBOX ? [] : ['slow'],
  );
}

test('a moved workspace goes on, and two commands at once beside an open notebook pay for no attempt twice', {
  tags: ['slow'],
}, async () => {
  const [before, workspace] = [copy(), newPath('moved here')];
  await mustRun(before, evalArgs('--agent', 'search', '--limit', '1'));
  renameSync(before, workspace);
  const { baseUrl, requests } = await scriptedModel(() => [['submit_attempt', { code: DISCOUNT }]]);
  const args = evalArgs(
    '--agent',
    'openai:m',
    '--base-url',
    baseUrl,
    '--mode',
    'remove',
    '--max-iterations',
    '1',
    '--samples',
    '3',
  );
  await withDatabase(join(workspace, 'breakpoint.duckdb'), { access_mode: 'READ_ONLY' }, async (notebook) => {
    await Promise.all([mustRun(workspace, args, KEY), mustRun(workspace, args, KEY)]);
    expect((await notebook.run("FROM results WHERE agent = 'openai:m'")).rowCount).toBe(0);
  });
  expect([
    requests.length,
    await count(workspace, "results WHERE agent = 'openai:m'"),
    await count(workspace, "results WHERE agent = 'openai:m' AND solved"),
  ]).toEqual([6, 6, 3]);
});

test('Ctrl-C leaves no process or work tree, and nothing is removed under a command at work', {
  tags: ['slow'],
}, async () => {
  const TMPDIR = newFolder({}, 'tmp');
  const { workspace } = study;
  const { child, finished } = startCli(
    workspace,
    evalArgs('--agent', 'command:sleep 600.25', '--open-network', '--run', 'stopped'),
    { TMPDIR },
  );
  await until(() => processesIn('sleep\u0000600.25').length > 0);
  for (const args of [['clean'], ['remove', 'run', 'stopped', '--yes']])
    expect(await cli(workspace, ...args)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('Another command is working'),
    });
  child.kill('SIGINT');
  expect(await finished).toMatchObject({
    code: 130,
    stderr: expect.stringContaining('the same command resumes'),
  });
  expect([
    processesIn('sleep\u0000600.25'),
    readdirSync(TMPDIR),
    readdirSync(join(workspace, 'locks')),
  ]).toEqual([[], [], []]);
  await remove({ workspace, what: 'run', name: 'stopped', yes: true });
  expect(await findingsIn(workspace)).toEqual(study.findings);
});

test.each([
  ['deleted', (path: string) => rmSync(path)],
  ['cut short', (path: string) => truncateSync(path, 20_000)],
  ['overwritten', (path: string) => writeFileSync(path, Buffer.alloc(statSync(path).size, 7))],
])('a database that is %s is made again', async (_name, damage) => {
  const workspace = copy();
  await status({ workspace });
  damage(join(workspace, 'breakpoint.duckdb'));
  expect(await findingsIn(workspace)).toEqual(study.findings);
});

test('a damaged source file is named, and never tested', async () => {
  const workspace = copy();
  const [path] = Object.entries(contentsOf(join(workspace, 'blobs'))).find(([, text]) =>
    text.startsWith('[build-system]'),
  );
  truncateSync(join(workspace, 'blobs', path), 10);
  expect(await cli(workspace, ...evalArgs('--agent', 'search'))).toMatchObject({
    code: 1,
    stderr: expect.stringContaining(`${path} is damaged`),
  });
});

test('a workspace of a newer format is refused untouched', async () => {
  const workspace = copy();
  writeFileSync(join(workspace, 'breakpoint-workspace.json'), '{"format":2}');
  const before = contentsOf(workspace);
  for (const args of [['status'], ['clean'], ['remove', 'set', 's', '--yes'], evalArgs('--agent', 'noop')])
    expect(await cli(workspace, ...args)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('has format 2'),
    });
  expect(contentsOf(workspace)).toEqual(before);
});

const onSmallDisk = (folder: string, megabytes: number, line: string, env: object) =>
  spawnSync(
    'bwrap',
    ['--dev-bind', '/', '/', '--size', String(megabytes * 2 ** 20), '--tmpfs', folder, 'sh', '-c', line],
    {
      env: { ...process.env, ...env, MAIN: packagePath('dist/cli/main.js'), NODE: process.execPath },
      encoding: 'utf8',
    },
  );

test.skipIf(SANDBOX !== 'bubblewrap')(
  'a full disk is said to be full, and the same command then finishes (needs bubblewrap)',
  () => {
    const disk = newFolder({});
    const run = `"$NODE" "$MAIN" import results "$FILE" --workspace "$DISK/w"`;
    const line = `head -c 19900000 /dev/zero > "$DISK/junk"; for room in 0 1 2 3; do ${run}; truncate -s -150000 "$DISK/junk"; done; rm "$DISK/junk"; ${run} && "$NODE" "$MAIN" sql "SELECT count(*) FROM results" --format csv --workspace "$DISK/w"`;
    const { stdout, stderr } = onSmallDisk(disk, 19, line, {
      DISK: disk,
      FILE: fileOf(outcomes('a', '1010')),
    });
    expect(stderr.match(/^error:/gm)).toHaveLength(4);
    expect(stderr.match(/The disk is full/g)).toHaveLength(4);
    expect(stdout.trim().split('\n').at(-1)).toBe('4');
  },
);

test.skipIf(SANDBOX !== 'bubblewrap')(
  'tests that ran on a full disk give no grade (needs bubblewrap)',
  async () => {
    const workspace = study.workspace;
    const TMPDIR = newFolder({});
    const full = onSmallDisk(TMPDIR, 1, `"$NODE" "$MAIN" regrade s-oracle --workspace "$WORKSPACE"`, {
      TMPDIR,
      WORKSPACE: workspace,
    });
    expect([full.status, full.stderr]).toEqual([1, expect.stringContaining(`The disk of ${TMPDIR} is full`)]);
    expect(await findingsIn(workspace)).toEqual(study.findings);
  },
);

test('a removal first says what rests on it, and takes nothing else', { tags: ['slow'] }, async () => {
  const workspace = copy();
  await mustRun(workspace, ['select', 'part', '--sql', "FROM problems WHERE method = 'remove'"]);
  await mustRun(workspace, ['eval', 'part', '--agent', 'oracle']);
  await importResults({
    workspace,
    files: [fileOf([...outcomes('a', '1100'), ...outcomes('b', '1000')], 'outside.csv')],
  });
  await calibrate({ workspace, set: 'outside' });
  const runs = async () =>
    (
      await sql({ workspace, query: 'SELECT run, count(*) AS n FROM results GROUP BY 1 ORDER BY 1' })
    ).rows.map(({ run, n }) => `${run} ${n}`);
  const before = await runs();
  expect(await mustRun(workspace, ['remove', 'repo', 'shop'])).toMatch(
    /2 sets: part, s\n {2}3 runs: part-oracle, s-noop, s-oracle\n {2}8 attempts\nNothing was removed/,
  );
  expect(await runs()).toEqual(before);
  await expect(remove({ workspace, what: 'run', name: 'c', yes: true })).rejects.toThrow(
    'Use one of: "a", "b"',
  );

  expect(await remove({ workspace, what: 'run', name: 'a', yes: true })).toMatchObject({
    attempts: 4,
    calibration: true,
  });
  expect(await remove({ workspace, what: 'set', name: 's', yes: true })).toMatchObject({
    runs: ['s-noop', 's-oracle'],
    attempts: 6,
  });
  expect([await runs(), await count(workspace, 'abilities')]).toEqual([['b 4', 'part-oracle 2'], 0]);

  const blobs = () =>
    Object.keys(contentsOf(join(workspace, 'blobs'))).map((path) => join(workspace, 'blobs', path));
  const age = () => blobs().map((path) => utimesSync(path, 0, 0));
  age();
  const kept = await findingsIn(workspace);
  expect((await clean({ workspace })).blob_bytes).toBeGreaterThan(0);
  rmSync(join(workspace, 'breakpoint.duckdb'));
  expect(await findingsIn(workspace)).toEqual(kept);
  await mustRun(workspace, ['export', 'part', '--format', 'samples', '--out', newPath()]);
  await mustRun(workspace, ['export', 'part', '--format', 'harbor', '--out', newPath()]);

  await remove({ workspace, what: 'repo', name: 'shop', yes: true });
  await clean({ workspace });
  expect([await runs(), Object.keys(contentsOf(join(workspace, 'records'))).length, blobs().length]).toEqual([
    ['b 4'],
    1,
    1,
  ]);
  expect(execFileSync('find', [join(workspace, 'cache'), '-mindepth', '1', '-type', 'd']).toString()).toBe(
    '',
  );
  expect(readFileSync(blobs()[0], 'latin1')).toMatch(/^PAR1/);
});
