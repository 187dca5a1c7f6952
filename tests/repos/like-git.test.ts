import { chmodSync, mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { addRepo } from '../../src/repos/add-repo.js';
import { listFolder } from '../../src/repos/contents/list-folder.js';
import { missingTests, sourceUrlIn, withMissingNamed } from '../../src/repos/contents/missing.js';
import { SetupError } from '../../src/repos/setup-error.js';
import { treeOf } from '../../src/repos/snapshot.js';
import { filesOf } from '../../src/repos/walk.js';
import { Workspace } from '../../src/store/workspace.js';
import { newFolder, newPath, writeFiles } from '../support/folders.js';
import { commit, git } from '../support/git.js';

afterEach(() => vi.unstubAllEnvs());

async function added(source: string) {
  const workspace = new Workspace(newPath());
  const result = await addRepo(workspace, { source }, () => {}, new AbortController().signal);
  return { ...result, tree: treeOf(workspace, result.repo) };
}

test("the user's git settings do not change a commit's snapshot", async () => {
  const inner = newPath('inner');
  commit(inner, { '.gitattributes': '* text filter=loud\n', 'b.py': 'b = 1\n' });
  const folder = newFolder({ 'a.py': 'a = 1\n', 'crlf.txt': 'a\n', 'id.txt': '$Id$\n' });
  symlinkSync('a.py', join(folder, 'link'));
  commit(folder, { '.gitattributes': '*.py text filter=loud\ncrlf.txt eol=crlf\n' });
  git(folder, '-c', 'protocol.file.allow=always', 'submodule', 'add', '-q', inner, 'inner');
  commit(folder, {});
  git(folder, 'branch', 'side');
  const allow = '[protocol "file"]\nallow = always\n';
  const home = newFolder({
    attributes: '*.txt ident\n',
    'template/info/attributes': '*.txt ident\n',
    'hooks/post-checkout': '#!/bin/sh\necho > hooked.py\n',
    plain: allow,
  });
  chmodSync(join(home, 'hooks/post-checkout'), 0o755);
  writeFiles(home, {
    odd: `${allow}[core]\neol = crlf\nautocrlf = true\nsymlinks = false\nattributesFile = ${home}/attributes
hooksPath = ${home}/hooks\n[init]\ntemplateDir = ${home}/template\n[clone]\ndefaultRemoteName = upstream
[filter "loud"]\nsmudge = tr a-z A-Z\nrequired = true\n[submodule]\nrecurse = true\nactive = nothing\n`,
  });
  vi.stubEnv('GIT_CONFIG_GLOBAL', join(home, 'plain'));
  const plain = await added(`file://${folder}@side`);
  expect(['a.py', 'inner/b.py', 'crlf.txt'].map((path) => plain.tree.read(path).toString())).toEqual([
    'a = 1\n',
    'b = 1\n',
    'a\r\n',
  ]);
  vi.stubEnv('GIT_CONFIG_GLOBAL', join(home, 'odd'));
  expect((await added(`git+file://${folder}@side#egg=a`)).repo.snapshot).toBe(plain.repo.snapshot);
});

test('shared fixtures stay, even if they look like build output', async () => {
  const kept = [
    'examples/sample.egg-info/PKG-INFO',
    'src/a/__init__.py',
    'tests/data/old.pyc',
    'tests/data/site-packages/b.egg-info',
    'tests/sample.egg-info/PKG-INFO',
    'tests/test_a.py',
  ];
  const own = [
    'a.egg-info/PKG-INFO',
    'src/a.egg-info/PKG-INFO',
    'tests/test_a.pyc',
    'tests/data/__pycache__/b.pyc',
  ];
  const folder = newPath('project');
  commit(folder, Object.fromEntries([...kept, ...own].map((path) => [path, ''])));
  expect(filesOf(await listFolder(folder, [], true)).sort()).toEqual(kept);
  writeFiles(folder, { 'tests/untracked.egg-info/PKG-INFO': '' });
  expect(filesOf(await listFolder(folder, [], false)).sort()).toEqual(kept);
});

test('an LFS pointer and an empty submodule are named when added, and when the baseline fails', async () => {
  const folder = newFolder({
    'a.py': '',
    'tests/big.bin': `version https://git-lfs.github.com/spec/v1\noid sha256:${'a'.repeat(64)}\nsize 12345\n`,
    '.gitmodules': '[submodule "x"]\n\tpath = tests/suite\n[submodule "y"]\n\tpath = full\n',
    'full/README': '',
  });
  mkdirSync(join(folder, 'tests/suite'));
  const { notes, repo, tree } = await added(folder);
  const named = /LFS pointer.*: "tests\/big.bin"\..*1 submodule is empty: "tests\/suite"\./s;
  expect(notes.join()).toMatch(named);
  expect(withMissingNamed(new SetupError('no_passing_tests', 'None passes.'), repo, tree)).toMatchObject({
    outcome: 'no_passing_tests',
    message: expect.stringMatching(named),
  });
  const ofPackage = { ...repo, origin: 'pypi:a==1' };
  expect(withMissingNamed(new SetupError('broken_collection', 'A doctest'), ofPackage, tree)).toMatchObject({
    outcome: 'no_tests',
    message: expect.stringMatching(/^The source distribution has no tests/),
  });
});

test('an archive without tests names the source of its project', () => {
  const files: Record<string, string> = {
    'PKG-INFO':
      'Project-URL: Funding, https://github.com/sponsors/me\nHome-page: https://github.com/me/a/issues\n',
    'tests/__init__.py': '',
    'tests/checks.py': 'def test_a(): pass',
  };
  const of = (...paths: string[]) =>
    missingTests({ paths, text: (path) => files[path] }, { name: 'a', origin: 'pypi:a==1', version: '1' });
  expect(of('PKG-INFO', 'tests/__init__.py')).toContain(
    'breakpoint add https://github.com/me/a@TAG --name a',
  );
  expect(of(...Object.keys(files))).toBeUndefined();
  expect(sourceUrlIn('Project-URL: Source Code, https://gitlab.com/a/b/c/-/tree/main')).toBe(
    'https://gitlab.com/a/b/c',
  );
  expect(sourceUrlIn('Name: a\n\nHome-page: https://github.com/in/description')).toBeUndefined();
});
