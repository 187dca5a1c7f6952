// The package as users get it, outside the checkout. The git install takes the last commit.
import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { extract } from 'tar';
import { expect, onTestFinished, test } from 'vitest';
import { freePort, kill, said } from '../../scripts/bench/processes.js';
import { packagePath } from '../../src/core/package.js';
import { findProgram } from '../../src/sandbox/programs.js';
import { newFolder } from '../support/folders.js';

const micromamba = findProgram('micromamba');

/** The folder of a Node of this major version: the running one, or conda-forge's. */
function nodeFolder(major: number): string {
  if (process.versions.node.startsWith(`${major}.`)) return dirname(process.execPath);
  const prefix = packagePath('.cache', `node-${major}`);
  if (!existsSync(join(prefix, 'bin', 'node')))
    execFileSync(micromamba, [
      'create',
      '--quiet',
      '--yes',
      '--prefix',
      prefix,
      '--channel',
      'conda-forge',
      `nodejs=${major}`,
    ]);
  return join(prefix, 'bin');
}

function packed(): string {
  const folder = newFolder({});
  const [{ filename }] = JSON.parse(
    execFileSync('npm', ['pack', '--json', '--pack-destination', folder], { cwd: packagePath() }).toString(),
  );
  return join(folder, filename);
}

test('the packed files work with only the required packages, and a flag that needs another names it', {
  tags: ['slow'],
}, () => {
  const folder = newFolder({});
  extract({ file: packed(), cwd: folder, sync: true });
  const { dependencies, bin } = JSON.parse(readFileSync(join(folder, 'package', 'package.json'), 'utf8'));
  const link = (name: string): void => {
    mkdirSync(dirname(join(folder, 'node_modules', name)), { recursive: true });
    symlinkSync(packagePath('node_modules', name), join(folder, 'node_modules', name));
  };
  Object.keys(dependencies).forEach(link);
  const cwd = newFolder({
    'lib/lib.py': 'def one():\n    return 1\n',
    'r.csv': 'agent,problem,solved\na,p,1\na,q,0\n',
  });
  const run = (...args: string[]) =>
    spawnSync(process.execPath, [join(folder, 'package', bin.breakpoint), ...args], {
      cwd,
      encoding: 'utf8',
      env: { ...process.env, NODE_PATH: '' },
    });
  const refusal = (text: string) => ({ status: 2, stderr: expect.stringContaining(text) });

  expect(run('add', 'lib').status).toBe(0);
  const queued = ['analyze', '--queue', 'redis://127.0.0.1:1', '--store', 's3://bucket'];
  expect(run(...queued)).toMatchObject(refusal('--queue needs bullmq and ioredis'));
  expect(run('worker', '--queue', 'redis://127.0.0.1:1')).toMatchObject(refusal('npm install bullmq@'));
  ['bullmq', 'ioredis'].forEach(link);
  expect(run(...queued)).toMatchObject(refusal('--store s3:// needs @aws-sdk/client-s3'));
  expect([run('analyze').status, run('sql', 'hardest').stdout]).toEqual([0, expect.stringContaining('one')]);
  expect([run('import', 'results', 'r.csv').status, run('plot', 'agents', '--out', 'a.pdf').status]).toEqual([
    0, 0,
  ]);
  expect(readFileSync(join(cwd, 'a.pdf'), 'latin1')).toContain('DejaVuSans');
});

test.skipIf(!micromamba).each([
  [22, 'npm pack', packed],
  [24, 'a git URL', () => `git+${pathToFileURL(packagePath())}`],
])(
  'on Node %i, installed from %s, it runs the demo and has all its files (needs micromamba)',
  { tags: ['slow'] },
  async (major, _how, sourceOf) => {
    const cwd = newFolder({ 'package.json': '{"type": "module"}' });
    const inherited = Object.entries(process.env).filter(
      ([name]) => !/^(npm_(lifecycle|package|config_local_prefix)|NODE_ENV|VITEST)/.test(name),
    );
    const env = {
      ...Object.fromEntries(inherited),
      PATH: [nodeFolder(major), join(cwd, 'node_modules', '.bin'), process.env.PATH].join(delimiter),
    };
    const run = (program: string, ...args: string[]) =>
      execFileSync(program, args, { cwd, env, stdio: 'pipe' }).toString();
    expect(run('node', '--version')).toMatch(`v${major}.`);
    run('npm', 'install', '--no-audit', '--no-fund', sourceOf());
    expect(readFileSync(JSON.parse(run('breakpoint', 'demo', '--json')).report, 'utf8')).toContain('<svg');
    expect(run('breakpoint', 'sql', 'hardest')).toContain('toolz');
    for (const kind of ['png', 'pdf']) run('breakpoint', 'plot', 'budget', '--out', `budget.${kind}`);
    expect(readFileSync(join(cwd, 'budget.pdf'), 'latin1')).toContain('DejaVuSans');
    run('breakpoint', 'export', 'demo', '--format', 'harbor', '--out', 'tasks');
    expect(
      run(
        'node',
        '-e',
        "import('breakpoint-workbench').then(({ status }) => status()).then(({ sets }) => console.log(sets.length + ' sets'))",
      ),
    ).toBe('2 sets\n');

    const port = await freePort();
    const server = spawn('breakpoint', ['serve', '--port', String(port)], { cwd, env });
    onTestFinished(() => kill(server, 'SIGINT'));
    await said(server, 'stdout', 'The explorer is at');
    const page = await (await fetch(`http://127.0.0.1:${port}/`)).text();
    expect(
      (await fetch(new URL(/<script[^>]* src="([^"]+)"/.exec(page)[1], `http://127.0.0.1:${port}/`))).status,
    ).toBe(200);
  },
);
