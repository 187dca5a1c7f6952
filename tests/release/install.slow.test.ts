// The package as users get it, outside the checkout. The git install takes the last commit.
import { execFileSync, spawn } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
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

test.skipIf(!micromamba).each([
  [22, 'npm pack', packed],
  [24, 'a git URL', () => `git+${pathToFileURL(packagePath())}`],
])(
  'on Node %i, installed from %s, it runs the demo and has all its files (needs micromamba)',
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
