// Build scripts and install lines run in the sandbox.
import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { importProblems } from '../../src/index.js';
import { ensureEnvironment } from '../../src/repos/environment/environment.js';
import { layOutInstallerFiles } from '../../src/repos/environment/installer-files.js';
import { readRecord } from '../../src/store/records.js';
import { fileServer } from '../support/file-server.js';
import { contentsOf, newFolder, newPath, writeFiles } from '../support/folders.js';
import { useHome, wheel } from '../support/packages.js';
import { testIn } from '../support/sandbox.js';
import { addFiles } from '../support/suites.js';

afterEach(() => vi.unstubAllEnvs());

describe.each(['bubblewrap', 'landlock'] as const)('in %s', (sandbox) => {
  testIn(sandbox)(
    "an install reaches a private index and the folders that settings name, and no other file of the user's",
    async () => {
      const pages = ['pip', 'setuptools', 'wheel', 'private'].flatMap((name) =>
        Object.entries(wheel(name)).flatMap(([file, content]) => [
          [`/simple/${name}/`, `<a href="/${file}">${file}</a>`],
          [`/${file}`, content],
        ]),
      );
      const index = await fileServer(Object.fromEntries(pages), 'ci:index-password');
      const home = useHome({
        '.netrc':
          'machine 127.0.0.1 login ci password index-password\nmachine bank.invalid login me password CANARY-1\n',
        'notes.txt': 'CANARY-2',
        'private/key.py': 'CANARY-3',
      });
      const [named, given] = [writeFiles(join(home, 'wheels'), wheel('pytest')), newFolder(wheel('local'))];
      writeFiles(home, {
        '.config/pip/pip.conf': `[global]\nindex-url = ${index.url}/simple\nfind-links = ${named}\n`,
      });
      vi.stubEnv('BUILD_TOKEN', 'CANARY-passed-by-name');
      const install = [
        'site=$(echo "$VIRTUAL_ENV"/lib/python*/site-packages)',
        `cat ${home}/notes.txt ~/notes.txt ~/.netrc > seen.py; echo changed > ${home}/notes.txt`,
        // We read and write these two afterwards, outside the sandbox.
        `ln -s ${home}/private $site/shop; ln -s ${home}/notes.txt $site/breakpoint_work_tree.pth`,
        'echo "$BUILD_TOKEN" | wc -c >> seen.py',
        `uv pip install private ${given}/local-9-py3-none-any.whl || pip install private ${given}/local-9-py3-none-any.whl`,
      ].join('\n');
      const before = contentsOf(home);
      const { workspace, repo } = await addFiles(
        { 'shop/__init__.py': '' },
        { install, env: ['BUILD_TOKEN'] },
      );
      const { generated } = await ensureEnvironment({ workspace, sandbox }, repo);
      const { frozen } = readRecord(workspace, 'environment', repo.environment_id);
      expect(frozen).toEqual(expect.arrayContaining(['private==9', 'pytest==9']));
      expect(Object.keys(contentsOf(generated))).toEqual(['seen.py']);
      expect(readFileSync(join(generated, 'seen.py'), 'utf8')).toMatch(/^machine 127.0.0.1 [^\n]*\n22\n$/);
      expect(contentsOf(home)).toEqual(before);
      expect(JSON.stringify(contentsOf(join(workspace.root, 'inbox')))).not.toContain('CANARY');
    },
  );
});

test("a project's own requirements get packages and no other file, and git's mirrors work without its tokens", () => {
  const home = useHome({
    'store/a.whl': '',
    'wheels/b.whl': '',
    'linked/c.whl': '',
    '.ssh/id_rsa': '',
    '.gitconfig':
      '[url "https://mirror.invalid/"]\ninsteadOf = https://a.invalid/\n[url "https://CANARY@b.invalid/"]\ninsteadOf = https://b.invalid/\n',
  });
  symlinkSync(join(home, 'store/a.whl'), join(home, 'linked/a.whl'));
  const needs = {
    env: {},
    line: 'pip install --find-links "$HOME/linked" -r requirements.txt',
    requirements: `b @ file://${home}/wheels/b.whl\n--find-links ~/.ssh`,
  };
  const { readOnly, env } = layOutInstallerFiles(needs, newFolder({}), '/in');
  expect(readOnly.filter((path) => path.startsWith(home))).toEqual(
    ['linked', 'store/a.whl', 'wheels/b.whl'].map((path) => join(home, path)),
  );
  expect(env).toMatchObject({
    GIT_CONFIG_COUNT: '1',
    GIT_CONFIG_KEY_0: 'url.https://mirror.invalid/.insteadof',
  });
});

test('the paths in settings are shown, with those that their lists name, and never a cache or the home folder', () => {
  const home = useHome({
    '.config/uv/uv.toml': 'find-links = ["~/my wheels"]\ncache-dir = "~/cache"\n# "~/comment"\n',
    'pins/constraints.txt': '-c more.txt\n',
    ...Object.fromEntries(
      ['pins/more.txt', 'my wheels/a', 'cache/a', 'comment/a', 'include/a.h', 'index/simple/a', 'notes'].map(
        (path) => [path, ''],
      ),
    ),
  });
  const env = {
    PIP_CONSTRAINT: `${home}/pins/constraints.txt`,
    PIP_INDEX_URL: `file://${home}/index/simple`,
    PIP_FIND_LINKS: home,
    CFLAGS: `-O2 -I${home}/include`,
  };
  const { readOnly } = layOutInstallerFiles(
    { env, line: `cat ${home}/notes`, requirements: '' },
    newFolder({}),
    '/in',
  );
  expect(readOnly.filter((path) => path.startsWith(home)).map((path) => path.slice(home.length + 1))).toEqual(
    ['.config/uv/uv.toml', 'include', 'index/simple', 'my wheels', 'pins/constraints.txt', 'pins/more.txt'],
  );
});

describe('a file of problems', () => {
  const PROJECT = { 'shop/__init__.py': 'def f():\n    return 1\n' };
  async function failureOf(settings: object, path = 'repo'): Promise<string> {
    const workbench = { code_paths: [], baseline_runs: 1, test_timeout: 60, memory_mb: 1024, ...settings };
    const problems = [
      { repo: { name: 'shop', path, workbench }, fpath: 'shop/__init__.py', function_name: 'f' },
    ];
    const folder = newFolder({ 'problems.json': JSON.stringify(problems) });
    writeFiles(join(folder, 'repo'), PROJECT);
    return (await importProblems({ workspace: newPath(), files: [join(folder, 'problems.json')] }))
      .failures[0].message;
  }

  test('cannot choose a program as its Python, nor run its line on a folder that the user did not offer', async () => {
    expect(await failureOf({ python: join(newFolder({ python3: '' }), 'python3') })).toMatch(
      /outside the sandbox/,
    );
    expect(await failureOf({ python: 'sh' })).toMatch(/outside the sandbox/);
    expect(await failureOf({ install: 'true' }, newFolder(PROJECT))).toMatch(/--repo shop=/);
  });

  testIn('bubblewrap')('gets none of the paths that its install line names', async () => {
    const wheels = newFolder({ 'notes.txt': 'CANARY' });
    const said = await failureOf({
      install: `: pip install --find-links ${wheels}; cat ${wheels}/notes.txt`,
    });
    expect(said).toMatch(/No such file/);
  });
});
