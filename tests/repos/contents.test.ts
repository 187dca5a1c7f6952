// Which files of a folder go into its snapshot.
import { execFileSync } from 'node:child_process';
import { dirname, join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { add } from '../../src/index.js';
import { currentRepos } from '../../src/repos/catalog.js';
import { listFolder } from '../../src/repos/contents/list-folder.js';
import { treeOf } from '../../src/repos/snapshot.js';
import { isFile } from '../../src/repos/walk.js';
import { Workspace } from '../../src/store/workspace.js';
import { type Files, newFolder, newPath, writeFiles } from '../support/folders.js';

const KEY = '-----BEGIN PRIVATE KEY-----\ndummy\n';
const git = (cwd: string, ...args: string[]) => execFileSync('git', args, { cwd, encoding: 'utf8' });
const empty = (...paths: string[]): Files => Object.fromEntries(paths.map((path) => [path, '']));

async function filesOf(folder: string, included: string[] = []): Promise<string[]> {
  const { entries } = await listFolder(folder, included, false);
  return entries
    .filter(isFile)
    .map(({ path }) => path)
    .filter((path) => !path.endsWith('.gitignore'))
    .sort();
}

test.each([true, false])(
  'the rules of a folder and of those above it count (in a checkout: %s)',
  async (isCheckout) => {
    const top = newFolder({
      '.gitignore': Buffer.from('\uFEFF*.draft\r\n/libs/shop/anchored.txt\r\n'),
      'libs/shop/.gitignore': 'notes/\n!wanted.draft\n',
      ...empty(
        ...['a.py', 'a.draft', 'wanted.draft', 'anchored.txt', 'notes/x'].map((path) => `libs/shop/${path}`),
      ),
    });
    if (isCheckout) git(top, 'init', '-q');
    expect(await filesOf(join(top, 'libs/shop'))).toEqual(['a.py', 'wanted.draft']);
  },
);

test.each(['*', 'vendor/', 'vendor/*', '/vendor/shop', 'vendor/**', 'vendor/shop/*'])(
  'the rule %s excludes the added folder itself, so only the other rules count',
  async (rule) => {
    const top = newFolder({
      '.gitignore': `${rule}\n*.draft\n`,
      ...empty('vendor/shop/a.py', 'vendor/shop/b.draft'),
    });
    git(top, 'init', '-q');
    expect(await filesOf(join(top, 'vendor/shop'))).toEqual(['a.py']);
  },
);

test("a tracked file stays, and the checkout's private list counts", async () => {
  const top = newFolder({
    '.gitignore': 'out/\n',
    ...empty('shop/a.py', 'shop/mine', 'shop/out/kept', 'shop/out/not'),
  });
  git(top, 'init', '-q');
  git(top, 'add', '-f', 'shop/out/kept');
  writeFiles(top, { '.git/info/exclude': 'mine\n' });
  expect(await filesOf(join(top, 'shop'))).toEqual(['a.py', 'out/kept']);
});

test('random rules leave out what git does', async () => {
  const paths = ['x.txt', 'y', 'a/x.txt', 'a/y', 'a/b/x.txt', 'a/b/y', 'b/x.txt', 'a/[b]/y'];
  const pattern = fc.constantFrom(
    '*.txt',
    'y',
    '/y',
    'b',
    'b/',
    '/b/',
    'a/b',
    '**/b/y',
    'b/*',
    '*',
    '*/',
    '[xy]*',
  );
  const rules = fc
    .array(fc.tuple(fc.constantFrom('', '!'), pattern), { maxLength: 3 })
    .map((lines) => lines.map((line) => `${line.join('')}\n`).join(''));
  const folder = newFolder(empty(...paths));
  git(folder, 'init', '-q');
  const agrees = fc.asyncProperty(rules, rules, async (outer, inner) => {
    writeFiles(folder, { '.gitignore': outer, 'a/.gitignore': inner });
    const theirs = git(folder, 'ls-files', '-co', '--exclude-standard').split('\n');
    expect(await filesOf(folder)).toEqual(paths.filter((path) => theirs.includes(path)).sort());
  });
  await fc.assert(agrees, { seed: 1, numRuns: 40 });
});

test('credential files are left out in any case, and fixtures, templates and code of such names stay', async () => {
  const credentials = {
    ...empty(
      '.env',
      '.env.local',
      'shop/.env',
      'prod.env',
      '.envrc',
      '.pypirc',
      '.netrc',
      'id_rsa',
      '.aws/credentials',
    ),
    ...empty(
      '.streamlit/secrets.toml',
      'client_secret_1.json',
      'infra/terraform.tfstate',
      '.history/shop/a_1.py',
    ),
    'deploy/server.pem': KEY,
    'shop/auth.json': '{"token": "dummy-123456789"}',
  };
  const others = {
    ...empty(
      '.env.example',
      'id_rsa.pub',
      'shop/secrets.py',
      'shop/credentials/__init__.py',
      'shop/cacert.pem',
    ),
    ...empty('tests/.env', 'tests/keys/id_rsa', 'tests/home/.aws/credentials', 'docs/credentials.rst'),
    'tests/server.key': KEY,
    'shop/__init__.py': '',
    'shop/schemas/token.json': '{"type": "object"}',
    'certs/signing.pem': KEY,
    'test_a.py': 'open("certs/signing.pem"); open(".netrc")',
  };
  const folder = newFolder({ ...credentials, ...others });
  git(folder, 'init', '-q');
  git(folder, 'add', '-A');
  expect(await filesOf(folder)).toEqual(Object.keys(others).sort());
});

test('a credential file among the tests that git does not track stays only if it is a fixture', async () => {
  const fixtures = {
    ...empty('tests/data/.netrc', 'tests/id_rsa', 'tests/app.env'),
    'tests/test_a.py': 'open("app.env")',
  };
  const folder = newFolder({
    ...fixtures,
    ...empty('tests/.env.local', 'tests/live/.pypirc', 'tests/.aws/config'),
  });
  expect(await filesOf(folder)).toEqual(Object.keys(fixtures).sort());
});

test("ignored files that the code needs stay, and a person's own settings do not", async () => {
  const needed = {
    ...empty(
      'shop/_version.py',
      'shop/_speedups.cpython-311-x86_64-linux-gnu.so',
      'shop/units.json',
      'shop/_ranges.py',
    ),
    'shop/_tables.py': 'from ._ranges import *\n',
    'shop/lexer_rules.py': '# Generated by make_rules.\n',
    'tests/client.pem': KEY,
    'shop/tables/en/words.json': '{}',
  };
  const personal = {
    ...empty(
      'shop/local_settings.py',
      'shop/scratch.py',
      'shop/optional.py',
      'shop/config.json',
      'shop/core.so',
    ),
    ...empty('tests/.env', 'tests/notes.txt', 'shop/app.log'),
    'shop/service.py': 'API_KEY = "dummy-123456789"\n',
    'shop/tables/hosted.yaml': 'api_key: dummy-123456789\n',
    'shop/openai.txt': 'dummy-123456789-123456789\n',
    'tests/login.json': '{"password": "dummy-123456789"}',
  };
  const tracked = {
    'shop/__init__.py': `
      from . import _speedups, _tables, service, core, local_settings
      try:
          from . import optional
      except ImportError:
          open("units.json"), open("config.json"), open("app.log"), open("openai.txt"), open("tables/" + name)
      `,
    'shop/core.py': '',
    'tests/test_a.py': 'open("client.pem"), open(".env"), open("login.json")',
  };
  const ignored = [...Object.keys({ ...needed, ...personal }), 'tables/'].join('\n');
  const folder = newFolder({ ...needed, ...personal, ...tracked, '.gitignore': ignored });
  expect(await filesOf(folder)).toEqual(Object.keys({ ...needed, ...tracked }).sort());
});

test('add lists what it left out, and --include brings it back and is remembered', async () => {
  const folder = newFolder({
    '.gitignore': 'data/\nnotes.txt\n',
    ...empty('a.py', 'notes.txt', '.pypirc', 'data/one', 'data/two', 'data/.env', 'build/kept', 'build/not'),
  });
  const workspace = newPath();
  const notices: string[] = [];
  const onEvent = (event) => event.type === 'notice' && notices.push(event.message);
  const files = () => treeOf(new Workspace(workspace), currentRepos(new Workspace(workspace))[0]).files();
  expect((await add({ workspace, sources: [folder], onEvent })).repos[0].left_out).toEqual([
    { path: '.pypirc', reason: 'credential' },
    { path: 'data/', reason: 'ignored' },
    { path: 'notes.txt', reason: 'ignored' },
  ]);
  expect(notices.join('\n')).toMatch(
    /credentials: .pypirc\n.*git ignores: data\/, notes.txt\n.*--include PATH/,
  );
  await add({ workspace, sources: [folder], include: ['./.pypirc', join(folder, 'data/'), 'build/kept'] });
  expect(files()).toEqual(['.gitignore', '.pypirc', 'a.py', 'build/kept', 'data/one', 'data/two']);
  expect((await add({ workspace, sources: [folder] })).repos[0].change).toBe('unchanged');
  await add({ workspace, sources: [folder], include: [''] });
  expect(files()).toEqual(['.gitignore', 'a.py']);
  for (const [path, message] of [
    ['absent', /no such file/],
    [dirname(folder), /inside the repository/],
  ] as const)
    expect((await add({ workspace, sources: [folder], include: [path] })).failures[0].message).toMatch(
      message,
    );
});

test("a package's archive is stored whole", async () => {
  const folder = newFolder({ '.gitignore': '*.txt\n', ...empty('a.py', 'data.txt', '.pypirc') });
  const { entries, leftOut } = await listFolder(folder, [], true);
  expect([entries.length, leftOut]).toEqual([4, [{ path: '.pypirc', reason: 'credential' }]]);
});
