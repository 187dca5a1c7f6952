import { expect, test } from 'vitest';
import { impliedRequirements } from '../../src/repos/environment/implied.js';
import { addWithPackages } from '../../src/repos/environment/install-advice.js';
import { findSources } from '../../src/repos/environment/local-packages.js';
import { damagedLocks, readLock } from '../../src/repos/environment/lock-file.js';
import { missedRequirements } from '../../src/repos/environment/missing.js';
import type { ProjectFiles } from '../../src/repos/environment/pyproject.js';
import { configuredPlugins } from '../../src/repos/environment/pytest-config.js';
import { allows, chooseInterpreter, requiredPython } from '../../src/repos/environment/python-version.js';
import { Requirements } from '../../src/repos/environment/requirements.js';
import { Tree } from '../../src/repos/tree.js';
import type { Files } from '../support/folders.js';
import { addFiles } from '../support/suites.js';

async function treeOf(files: Files) {
  const { workspace, repo } = await addFiles({ 'own.py': '', ...files });
  return { repo, tree: Tree.open(workspace, repo.snapshot) };
}

const inMemory = (files: Record<string, string | undefined>): ProjectFiles => ({
  files: () => Object.keys(files),
  has: (path) => path in files,
  text: (path) => files[path] ?? '',
});

const requirementsOf = (
  files: Record<string, string | undefined>,
  installed?: typeof project,
): Requirements => new Requirements(inMemory(files), installed, '3.11');

const project = {
  name: 'own',
  extras: ['tests', 'fast', 'docs'],
  requires: [
    'a>=1; extra == "tests"',
    'own[fast]; extra == "tests"',
    'b; os_name == "posix" and extra == \'fast\'',
    'c; extra == "docs"',
  ],
};

test('extras come from the metadata, and the project never from an index', () => {
  expect(requirementsOf({}, project).forTests()).toEqual([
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
  ['uv', { 'pyproject.toml': '[tool.uv]\ndev-dependencies = ["a", "ruff"]\n' }, ['a']],
  [
    "uv's default groups",
    { 'pyproject.toml': '[tool.uv]\ndefault-groups = ["qa"]\n[dependency-groups]\nqa = ["a"]\n' },
    ['a'],
  ],
  ["Hatch's default environment", { 'hatch.toml': '[envs.default]\ndependencies = ["a"]\n' }, ['a']],
  [
    'a Hatch environment with a template, features and groups',
    {
      'pyproject.toml': `
        project.optional-dependencies.fast = ["c"]
        dependency-groups.more = ["d"]
        tool.hatch.envs.default.dependencies = ["a"]
        tool.hatch.envs.test = { extra-dependencies = ["b"], features = ["fast"], dependency-groups = ["more"] }
        tool.hatch.envs.docs.dependencies = ["no"]`,
    },
    ['a', 'b', 'c', 'd'],
  ],
  [
    'the environment of "hatch test", which has no template',
    { 'hatch.toml': 'envs.default.dependencies = ["no"]\nenvs.hatch-test.extra-dependencies = ["a"]' },
    ['a'],
  ],
  [
    "tox's factors, references and groups",
    {
      'tox.ini':
        '[base]\ndeps = a\n[testenv]\ndeps =\n  {[base]deps}\n  py{310,311}: b\n  !pypy: c\n  py311-old: no\ndependency_groups =\n  tests: qa\n[testenv:docs]\ndeps = no\n',
      'pyproject.toml': 'dependency-groups.qa = ["d"]',
    },
    ['a', 'b', 'c', 'd'],
  ],
  [
    "the extras of tox's variants",
    {
      'tox.ini':
        '[tox]\nenvlist = docs, py{39,311}-{fast,old}\n[testenv]\ndeps = old: no\nextras =\n  fast: fast\n  docs: docs\n',
      'pyproject.toml': 'project.optional-dependencies = { fast = ["a"], docs = ["no"] }',
    },
    ['a'],
  ],
  [
    'tox.toml',
    {
      'tox.toml':
        '[env_run_base]\ndeps = ["a", "-r more.txt", { replace = "ref", env = "base", key = "deps" }]\n[env.base]\ndeps = ["c"]\n',
      'more.txt': 'b',
    },
    ['a', 'b', 'c'],
  ],
  [
    'tox in pyproject.toml',
    {
      'pyproject.toml':
        'project.optional-dependencies.fast = ["a"]\ndependency-groups.Q_A = ["b"]\n[tool.tox.env_run_base]\nextras = ["fast"]\ndependency_groups = ["q-a"]\n',
    },
    ['a', 'b'],
  ],
  [
    "tox's INI form in pyproject.toml",
    { 'pyproject.toml': 'tool.tox.legacy_tox_ini = "[testenv]\\ndeps = a"' },
    ['a'],
  ],
  [
    'the list for tests together with that of tox',
    { 'test-requirements.in': 'a', 'tox.ini': '[testenv]\ndeps = b' },
    ['a', 'b'],
  ],
  ['setup.py', { 'setup.py': 'setup(tests_require=[\n  "a[x]>=1",  # why\n  \'b\'\n])' }, ['a[x]>=1', 'b']],
  ['a Pipfile', { Pipfile: '[dev-packages]\na = "*"\nb = "==1"\n' }, ['a', 'b==1']],
  [
    'groups and templates that include themselves',
    {
      'pyproject.toml':
        'dependency-groups.test = ["a", {include-group = "test"}]\ntool.hatch.envs = { test.template = "x", x.template = "test" }',
    },
    ['a'],
  ],
  ['files that are not valid', { 'tox.toml': '[[', 'hatch.toml': 'envs = 3', Pipfile: '=' }, []],
])('%s', (_name, files, expected) => {
  expect(requirementsOf(files).forTests()).toEqual(expected);
});

test("a Poetry application's ranges are put in pip's words", () => {
  const requirements = requirementsOf({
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
  expect(requirements.runtime()).toEqual(['a>=0.2.3,<0.3', 'b>=1.4,<1.5', 'c[x]==2.1', 'd', 'e>=1,<3']);
});

test('only well-known libraries are implied by a test', async () => {
  const { repo, tree } = await treeOf({
    'test_own.py': 'import freezegun\nimport some_stranger\ndef test_a(mocker): pass\n',
  });
  expect(impliedRequirements(repo, tree)).toEqual(['freezegun', 'pytest-mock']);
});

test("a package's requirements.txt counts if it has pytest, with the extras that it names", () => {
  const installed = { ...project, extras: ['docs'] };
  expect(requirementsOf({ 'requirements.txt': '-e .[docs]\npytest==8' }, installed).forTests()).toEqual([
    'c',
    'pytest==8',
  ]);
  expect(requirementsOf({ 'requirements.txt': 'a' }, installed).forTests()).toEqual([]);
});

test.each([
  [{ 'pytest.toml': '[pytest]\ntimeout = "5"' }, ['pytest-timeout']],
  [
    { 'pyproject.toml': '[tool.pytest]\naddopts = ["--disable-socket"]\nasyncio_mode = "auto"' },
    ['pytest-asyncio', 'pytest-socket'],
  ],
  [
    { 'setup.cfg': '[tool:pytest]\nDJANGO_SETTINGS_MODULE = a\nrequired_plugins = pytest-own>=2' },
    ['pytest-own>=2', 'pytest-django'],
  ],
  [{ 'pyproject.toml': 'tool.other.timeout = 5\ntool.pytest.ini_options.faulthandler_timeout = 5' }, []],
])('the configuration %j implies its plugins', (files, expected) => {
  expect(configuredPlugins(inMemory(files))).toEqual(expected);
});

test.each([
  [
    'uv.lock',
    `package = [
      { name = "A_b", version = "1", source = { registry = "x" } },
      { name = "own", version = "1", source = { editable = "." } },
      { name = "c", version = "1", source = { registry = "x" }, resolution-markers = ["python_version < '3.11'"] },
      { name = "c", version = "2", source = { registry = "x" }, resolution-markers = ["python_version >= '3.11'"] },
    ]`,
    ['a-b==1', "c==1; (python_version < '3.11')", "c==2; (python_version >= '3.11')"],
  ],
  [
    'poetry.lock',
    'package = [{ name = "a", version = "1" }, { name = "b", version = "1", source.type = "git" }, { name = "pytest", version = "6.2" }]',
    ['a==1'],
  ],
  [
    'pylock.toml',
    'packages = [{ name = "a", version = "1" }, { name = "own", directory.path = "." }]',
    ['a==1'],
  ],
  ['Pipfile.lock', '{"default": {"a": {"version": "==1"}}, "develop": {"b": {"git": "x"}}}', ['a==1']],
  ['uv.lock', '<<<<<<< HEAD', []],
])('the versions of %s are read', (file, text, expected) => {
  expect([...(readLock(inMemory({ [file]: text }))?.pins.values() ?? [])].flat()).toEqual(expected);
  expect(damagedLocks(inMemory({ [file]: text }))).toEqual(expected.length ? [] : [file]);
});

test.each([
  ['', true],
  ['>=3.8, !=3.9.*, <4', true],
  ['>3.11', true],
  ['~=3.9', true],
  ['==3.11.*', true],
  ['~=3.10.0', false],
  ['<=3.11', false],
  ['>=3.12', false],
  ['!=3.11.*', false],
])('whether "%s" allows Python 3.11.7 is %s', (range, expected) => {
  expect(allows(range, '3.11.7')).toBe(expected);
});

test.each([
  [{ 'pyproject.toml': 'tool.poetry.dependencies.python = "~3.10"' }, '>=3.10,<3.11'],
  [{ 'PKG-INFO': 'Name: a\nRequires-Python: >=3.12\n' }, '>=3.12'],
  [{ 'setup.py': 'setup(python_requires=">=3.12")' }, '>=3.12'],
])('%j states its Python', (files, expected) => {
  expect(requiredPython(inMemory(files))).toBe(expected);
});

test('a project for which no Python fits is told so', async () => {
  const { repo, tree } = await treeOf({ 'pyproject.toml': 'project.requires-python = "<3"' });
  await expect(chooseInterpreter(repo, tree)).rejects.toThrow(
    /requires Python <3, but python3 is 3.*--python VERSION/,
  );
});

test('the members of a workspace are found, and so are dependencies with a source of their own', () => {
  const sources = findSources(
    inMemory({
      'pyproject.toml': `
        [tool.uv]
        workspace = { members = ["packages/*"], exclude = ["packages/old"] }
        [tool.uv.sources]
        lib = { path = "vendor/lib/" }
        sibling = { path = "../sibling" }
        old = { workspace = true }
        fork = { git = "https://example.com/fork", tag = "v1" }`,
      'packages/core/pyproject.toml': 'project.name = "My_Core"',
      'packages/core/tests/data/pyproject.toml': 'project.name = "fixture"',
      'packages/old/pyproject.toml': 'project.name = "old"',
      'vendor/lib/setup.py': '',
    }),
  );
  expect(Object.fromEntries(sources.local)).toEqual({ 'my-core': 'packages/core', lib: 'vendor/lib' });
  expect([...sources.outside]).toEqual(['sibling', 'old']);
  expect([...sources.remote]).toEqual([['fork', 'git+https://example.com/fork@v1']]);
});

test('a missing package is named only by the table or by the project', async () => {
  const { repo, tree } = await treeOf({
    'pyproject.toml':
      'project.optional-dependencies = { cli = ["click<9", "rich"], odd = ["python-odd"], bson = ["pymongo"] }',
    'tests/conftest.py': 'import os\nimport trustme\nimport uvicorn\nimport stranger\nimport toml\n',
    'tests/toml.py': '',
  });
  const missed = (errors: string, installed: string[] = []): string[] =>
    missedRequirements(repo, tree, new Requirements(tree, undefined, '3.11'), installed, {
      errors,
      uncollected: [],
    });
  expect(missed("No module named 'stranger'. Run: pip install stranger[all]")).toEqual([]);
  expect(missed("No module named 'constructor'")).toEqual([]);
  expect(missed("No module named 'bs4'")).toEqual(['beautifulsoup4']);
  expect(missed("No module named 'bs4.gone'", ['beautifulsoup4'])).toEqual([]);
  expect(missed("No module named 'click'")).toEqual(['click<9', 'rich']);
  expect(missed("No module named 'odd'")).toEqual(['python-odd']);
  expect(missed("No module named 'bson'")).toEqual(['pymongo']);
  expect(missed("tests/conftest.py:2: No module named 'trustme'")).toEqual(['trustme', 'uvicorn']);
  expect(missed("fixture 'httpserver' not found\nfixture 'stranger' not found")).toEqual([
    'pytest-httpserver',
  ]);
});

test('a suggested install line keeps what is installed', async () => {
  const { repo, tree } = await treeOf({});
  const record = {
    python_version: '3.11.7',
    installer: 'uv' as const,
    frozen: ['pytest==8', 'trio==1'],
    notes: [],
  };
  expect(addWithPackages(repo, tree, record, ['.', 'libs/a'], ['PACKAGE'])).toMatch(
    / --install 'pip install -e \. -e \.\/libs\/a pytest==8 trio==1 PACKAGE'$/,
  );
  const own = { ...repo, settings: { ...repo.settings, install: 'pip install -e . trio' } };
  expect(addWithPackages(own, tree, record, [], ['trustme'])).toMatch(
    / --install 'pip install -e \. trio && pip install trustme'$/,
  );
});
