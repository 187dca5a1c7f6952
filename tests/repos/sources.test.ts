import { readFileSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { zipSync } from 'fflate';
import { create } from 'tar';
import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { add, corrupt, select, sql } from '../../src/index.js';
import { currentRepos } from '../../src/repos/catalog.js';
import { parseGitUrl } from '../../src/repos/sources/git.js';
import { Tree } from '../../src/repos/tree.js';
import { Workspace } from '../../src/store/workspace.js';
import { contentsOf, newFolder, newPath, writeFiles } from '../support/folders.js';
import { commit, git } from '../support/git.js';

afterEach(() => vi.unstubAllEnvs());

function treeIn(directory: string): Tree {
  const workspace = new Workspace(directory);
  return Tree.open(workspace, currentRepos(workspace)[0].snapshot);
}

test('a snapshot leaves out environments, build output, secrets, the workspace and outward links', async () => {
  const junk = [
    'env/pyvenv.cfg',
    'env/lib/x.py',
    'build/lib/a/__init__.py',
    'a/__pycache__/b.pyc',
    'a.egg-info/PKG-INFO',
    '.env',
  ];
  const folder = newFolder(
    Object.fromEntries([...junk, 'a/__init__.py', 'a/build/__init__.py', 'README'].map((path) => [path, ''])),
  );
  symlinkSync(newFolder({ 'outside.py': '' }), join(folder, 'a/out'));
  symlinkSync('..', join(folder, 'a/up'));
  symlinkSync('loop', join(folder, 'a/loop'));
  const workspace = join(folder, 'store');
  const notices: string[] = [];
  await add({
    workspace,
    sources: [folder],
    onEvent: (event) => event.type === 'notice' && notices.push(event.message),
  });
  expect(treeIn(workspace).files()).toEqual(['README', 'a/__init__.py', 'a/build/__init__.py']);
  expect(notices.join()).toMatch(/a\/out: it links out of the repository/);
  expect((await add({ workspace, sources: [folder] })).repos[0].change).toBe('unchanged');
});

test('a checkout gives its uncommitted work, not its ignored files, and is never written to', async () => {
  const folder = newPath('project');
  commit(folder, { 'a.py': 'old = 1\n', '.gitignore': 'ignored.py\n' });
  writeFiles(folder, { 'a.py': 'new = 1\n', 'untracked.py': '', 'ignored.py': '' });
  const before = contentsOf(folder);
  const workspace = newPath();
  await add({ workspace, sources: [folder] });
  expect(treeIn(workspace).files()).toEqual(['.gitignore', 'a.py', 'untracked.py']);
  expect(treeIn(workspace).text('a.py')).toBe('new = 1\n');
  expect(contentsOf(folder)).toEqual(before);
});

test('a git URL is taken at a tag, a branch, a commit or its head', async () => {
  const folder = newPath('project.git');
  const first = commit(folder, { 'a.py': 'v = 1\n' });
  git(folder, 'tag', 'v1.0');
  git(folder, 'branch', 'release/1');
  commit(folder, { 'a.py': 'v = 2\n' });
  for (const [suffix, text] of [
    ['@v1.0', 'v = 1\n'],
    ['@release/1', 'v = 1\n'],
    [`@${first.slice(0, 8)}`, 'v = 1\n'],
    ['', 'v = 2\n'],
  ]) {
    const workspace = newPath();
    expect((await add({ workspace, sources: [`file://${folder}${suffix}`] })).repos[0].repo).toBe('project');
    expect(treeIn(workspace).text('a.py')).toBe(text);
  }
  expect(
    (await add({ workspace: newPath(), sources: [`file://${folder}@nope`] })).failures[0].message,
  ).toMatch(/no revision "nope"/);
});

test('the user in a git URL is not its revision', () => {
  expect(parseGitUrl('git@example.com:a/b.git')).toEqual({
    url: 'git@example.com:a/b.git',
    revision: undefined,
  });
  expect(parseGitUrl('git+ssh://git@example.com/a/b@x/y')).toEqual({
    url: 'ssh://git@example.com/a/b',
    revision: 'x/y',
  });
});

test('one bad repository does not stop the others, and a name is not taken twice', async () => {
  const each = newFolder({ 'one/a.py': '', 'empty/README': '', 'two/b.py': '' });
  const workspace = newPath();
  const { repos, failures } = await add({ workspace, each });
  expect(repos.map(({ repo }) => repo)).toEqual(['one', 'two']);
  expect(failures).toMatchObject([
    { message: expect.stringMatching(/empty holds no Python/), is_bad_input: true },
  ]);
  expect((await add({ workspace, sources: [newFolder({ 'c.py': '' }, 'one')] })).failures[0].message).toMatch(
    /"one" belongs to/,
  );
});

test('adding again after an edit makes a snapshot, and an old set keeps its metrics', async () => {
  const folder = newFolder({ 'a.py': 'def f():\n    return 1\n' });
  const workspace = newPath();
  await add({ workspace, sources: [folder], testCommand: 'pytest -k a' });
  await select({ workspace, set: 'old', sql: 'FROM functions' });
  writeFiles(folder, { 'a.py': 'def f():\n    x = 1\n    return x\n' });
  expect((await add({ workspace, sources: [folder] })).repos[0].change).toBe('updated');
  await select({ workspace, set: 'new', sql: 'FROM functions' });
  const { rows } = await sql({
    workspace,
    query:
      'SELECT set_name, m.line_count, f.line_count AS now FROM set_members m JOIN functions f USING (function_id) ORDER BY 2',
  });
  expect(rows).toEqual([
    { set_name: 'old', line_count: 2, now: 3 },
    { set_name: 'new', line_count: 3, now: 3 },
  ]);
  expect(currentRepos(new Workspace(workspace))[0].settings.test_command).toBe('pytest -k a');
});

/** An index that needs a password, which the user's pip.conf holds. */
async function useIndex(files: Record<string, Uint8Array>, fragment = ''): Promise<void> {
  const server = createServer((request, response) => {
    const file = files[request.url?.replace('/files/', '') ?? ''];
    if (request.headers.authorization !== `Basic ${btoa('user:secret')}`) response.writeHead(401).end();
    else if (request.url === '/simple/my-pkg/')
      response.end(
        Object.keys(files)
          .map((name) => `<a href="../../files/${name}${fragment}">x</a>`)
          .join(''),
      );
    else response.writeHead(file ? 200 : 404).end(file);
  });
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => void server.close());
  const url = `http://user:secret@127.0.0.1:${(server.address() as AddressInfo).port}/simple`;
  for (const name of Object.keys(process.env).filter((name) => /^PIP_|_proxy$/i.test(name)))
    vi.stubEnv(name, undefined);
  vi.stubEnv(
    'PIP_CONFIG_FILE',
    join(newFolder({ 'pip.conf': `[global]\nindex-url = ${url}\n` }), 'pip.conf'),
  );
}

function sdist(): Buffer {
  const cwd = newFolder({
    'my_pkg-1.0/my_pkg/__init__.py': 'sdist = 1\n',
    'my_pkg-1.0/setup.py': 'raise SystemExit("never run")\n',
  });
  const file = newPath('sdist.tar.gz');
  create({ file, cwd, gzip: true, sync: true }, ['my_pkg-1.0']);
  return readFileSync(file);
}

const wheel = zipSync({ 'my_pkg/__init__.py': Buffer.from('def f(): return 1\n') });

test("pypi: takes the source distribution from pip's index, and stores no password", async () => {
  await useIndex({ 'my_pkg-1.0-py3-none-any.whl': wheel, 'my_pkg-1.0.tar.gz': sdist() });
  const workspace = newPath();
  const { repos, failures } = await add({
    workspace,
    sources: ['pypi:My_Pkg==1.0.0', 'pypi:my-pkg==2', 'pypi:other==1', 'pypi:my-pkg'],
    jobs: 1,
  });
  expect(repos).toMatchObject([{ repo: 'my-pkg', origin: 'pypi:my-pkg==1.0' }]);
  expect(treeIn(workspace).text('my_pkg/__init__.py')).toBe('sdist = 1\n');
  expect(failures.map(({ message }) => message)).toEqual(
    [/no version 2.*1\.0/, /no project "other"/, /does not give an exact version/].map((cause) =>
      expect.stringMatching(cause),
    ),
  );
  expect(JSON.stringify(contentsOf(join(workspace, 'records')))).not.toContain('secret');
});

test('a wheel serves for analysis alone', async () => {
  await useIndex({ 'my_pkg-1.0-py3-none-any.whl': wheel });
  const workspace = newPath();
  await add({ workspace, sources: ['pypi:my-pkg==1.0'] });
  expect((await select({ workspace, set: 's', sql: 'FROM functions' })).members).toBe(1);
  expect((await corrupt({ workspace, set: 's' })).failures[0].message).toMatch(/from a wheel/);
});

test('a download that does not match its hash is refused', async () => {
  await useIndex({ 'my_pkg-1.0.tar.gz': sdist() }, `#sha256=${'0'.repeat(64)}`);
  expect((await add({ workspace: newPath(), sources: ['pypi:my-pkg==1.0'] })).failures[0].message).toMatch(
    /does not match the hash/,
  );
});
