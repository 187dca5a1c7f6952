import { expect, test } from 'vitest';
import { impliedRequirements } from '../../src/repos/environment/implied.js';
import { runtimeRequirements, testRequirements } from '../../src/repos/environment/requirements.js';
import { Tree } from '../../src/repos/tree.js';
import type { Files } from '../support/folders.js';
import { addFiles } from '../support/suites.js';

async function treeOf(files: Files) {
  const { workspace, repo } = await addFiles({ 'own.py': '', ...files });
  return { repo, tree: Tree.open(workspace, repo.snapshot) };
}

const project = {
  name: 'own',
  version: '1',
  pinned: '',
  isLocal: true,
  extras: ['tests', 'fast', 'docs'],
  requires: [
    'a>=1; extra == "tests"',
    'own[fast]; extra == "tests"',
    'b; os_name == "posix" and extra == \'fast\'',
    'c; extra == "docs"',
  ],
};

test('extras come from the metadata, and the project never from an index', async () => {
  expect(testRequirements((await treeOf({})).tree, project)).toEqual([
    'a>=1',
    'b; os_name == "posix" and python_version >= "3"',
  ]);
});

test.each([
  [
    'dependency groups',
    {
      'pyproject.toml':
        '[dependency-groups]\ntest = ["a", {include-group = "base"}]\nbase = ["b"]\ndev = ["c"]\n',
    },
    ['a', 'b'],
  ],
  [
    'requirements files',
    {
      'requirements/tests.txt': '-r base.txt\n-e .\na==1 \\\n  --hash=sha256:0 # why\n',
      'requirements/base.txt': 'b\r\n',
      'requirements/docs.txt': 'c\n',
    },
    ['b', 'a==1'],
  ],
  [
    'tox',
    { 'tox.ini': '[testenv]\ndeps =\n    a\n    py27: old\n    -r{toxinidir}/more.txt\n', 'more.txt': 'b\n' },
    ['a', 'b'],
  ],
  ['setup.cfg', { 'setup.cfg': '[options]\ntests_require =\n  a\n' }, ['a']],
  ['Poetry', { 'pyproject.toml': '[tool.poetry.group.test.dependencies]\na = "^1"\n' }, ['a>=1,<2']],
  [
    'a plugin that the configuration loads by name',
    {
      'requirements-dev.txt': 'a\npytest-randomly\npytest-sugar\n',
      'pytest.ini': '[pytest]\naddopts = -p randomly -p no:sugar\n',
    },
    ['a', 'pytest-randomly'],
  ],
  [
    'a plugin whose seed the configuration sets',
    {
      'requirements-dev.txt': 'a\npytest-randomly\n',
      'pytest.ini': '[pytest]\naddopts = --randomly-seed=7\n',
    },
    ['a', 'pytest-randomly'],
  ],
  [
    'the extras of a project that is not installed',
    {
      'pyproject.toml': '[project]\nname = "own"\n[project.optional-dependencies]\ntest = ["a", "own[x]"]\n',
    },
    ['a'],
  ],
  ['development files, without linters', { 'requirements-dev.txt': 'a\nmypy\nsphinx-rtd-theme\n' }, ['a']],
])('%s', async (_name, files, expected) => {
  expect(testRequirements((await treeOf(files)).tree, undefined)).toEqual(expected);
});

test("a Poetry application's ranges are put in pip's words", async () => {
  const { tree } = await treeOf({
    'pyproject.toml': `
      [tool.poetry.dependencies]
      python = "^3.9"
      a = "^0.2.3"
      b = "~1.4"
      c = { version = "2.1", extras = ["x"] }
      d = "*"
      e = ">=1,<3"
      mine = { path = "../mine" }
      `,
  });
  expect(runtimeRequirements(tree)).toEqual(['a>=0.2.3,<0.3', 'b>=1.4,<1.5', 'c[x]==2.1', 'd', 'e>=1,<3']);
});

test('only well-known libraries are implied by a test', async () => {
  const { repo, tree } = await treeOf({
    'test_own.py': 'import freezegun\nimport some_stranger\ndef test_a(mocker): pass\n',
  });
  expect(impliedRequirements(repo, tree)).toEqual(['freezegun', 'pytest-mock']);
});
