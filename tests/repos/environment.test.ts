import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { runWholeSuite } from '../../src/pytest/suite.js';
import { ensureEnvironment } from '../../src/repos/environment/environment.js';
import { readRecord } from '../../src/store/records.js';
import { contentsOf } from '../support/folders.js';
import { namesAt, statusesOf, suiteOf } from '../support/suites.js';

const ANSWER = 'return "the clean answer"';

const PACKAGE = {
  'setup.py': `
    from pathlib import Path
    from setuptools import setup

    Path("src/greeter/_version.py").write_text("VERSION = '4.5'")
    setup(
        name="greeter", version="4.5", package_dir={"": "src"}, packages=["greeter"],
        extras_require={"test": ["six==1.16.0"]},
        entry_points={"console_scripts": ["greet = greeter:main"]},
    )
    `,
  'src/greeter/__init__.py': `def answer():\n    ${ANSWER}\n\ndef main():\n    print(answer())\n`,
  'tests/test_greeter.py': `
    import subprocess
    from importlib import metadata

    import greeter
    from greeter._version import VERSION

    def test_import():
        assert "clean" in greeter.answer()

    def test_script():
        assert b"clean" in subprocess.check_output(["greet"])

    def test_metadata():
        assert metadata.version("greeter") == VERSION
    `,
};

test.each([
  ['detected', undefined],
  ['copied in by the user', 'pip install . six==1.16.0'],
])(
  'a package that is %s keeps its metadata and scripts, and only the work tree has its code',
  async (_how, install) => {
    const suite = await suiteOf(PACKAGE, { ownEnvironment: true, install });
    const { workspace, repo } = suite;
    expect(statusesOf(suite)).toEqual({
      test_import: 'passing',
      test_script: 'passing',
      test_metadata: 'passing',
    });
    const files = Object.entries(contentsOf(suite.environment.venv));
    expect(files.filter(([, content]) => content.includes('the clean answer')).map(([path]) => path)).toEqual(
      [],
    );
    const { frozen } = readRecord(workspace, 'environment', repo.environment_id);
    expect(frozen).toContain('six==1.16.0');

    // With its cache gone, it comes back at the frozen versions.
    rmSync(suite.environment.folder, { recursive: true });
    const environment = await ensureEnvironment(suite, repo);
    expect(Object.keys(contentsOf(environment.venv)).join()).toContain('six-1.16.0.dist-info');
    const path = 'src/greeter/__init__.py';
    const corrupted = suite.tree.with(path, Buffer.from(PACKAGE[path].replace(ANSWER, 'return "wrong"')));
    expect(namesAt(suite, (await runWholeSuite({ ...suite, environment }, corrupted)).failing)).toEqual([
      'test_import',
      'test_script',
    ]);
  },
);

const RENAMED = {
  'setup.py':
    'from setuptools import setup\nsetup(name="shop", version="1", packages=["shop"], package_dir={"shop": "src"})\n',
  'src/__init__.py': '',
  'src/prices.py': `def answer():\n    ${ANSWER}\n`,
  'tests/test_a.py': 'from shop.prices import answer\ndef test_a(): assert answer()\n',
};

const PART = {
  'setup.py': `
    from pathlib import Path
    from setuptools import setup
    Path("src/shop/_version.py").write_text("VERSION = 1")
    setup(name="shop", version="1", package_dir={"": "src", "other": "extra/other"}, packages=["shop", "shop.part", "other"])
    `,
  'extra/other/__init__.py': 'OTHER = 1\n',
  'src/shop/__init__.py': 'from ._version import VERSION\nimport other\n',
  'src/shop/part/__init__.py': `def answer():\n    ${ANSWER}\n`,
  'tests/test_a.py': 'from shop.part import answer\ndef test_a(): assert answer()\n',
};

test.each([
  ['a folder with another name than its package', RENAMED, 'src/prices.py', {}],
  ['a folder with another name, copied in', RENAMED, 'src/prices.py', { install: 'pip install .' }],
  ['a part of a project', PART, 'src/shop/part/__init__.py', { codePath: ['src/shop/part'] }],
  [
    'a part of a project, copied in',
    PART,
    'src/shop/part/__init__.py',
    { codePath: ['src/shop/part'], install: 'pip install .' },
  ],
])('the tests of %s import the work tree', { tags: ['slow'] }, async (_name, files, path, settings) => {
  const suite = await suiteOf(files, { ownEnvironment: true, ...settings });
  expect(suite.baseline.imported).toContain(path);
  expect(Object.values(contentsOf(suite.environment.venv)).some((text) => text.includes(ANSWER))).toBe(false);
  const { failing } = await runWholeSuite(suite, suite.tree.with(path, Buffer.from('def answer(): pass\n')));
  expect(namesAt(suite, failing)).toEqual(['test_a']);
});

test('an application that cannot be built gets its dependencies', async () => {
  const files = {
    'pyproject.toml': '[project]\nname = "app"\nversion = "1"\ndependencies = ["six==1.16.0"]\n',
    'web/__init__.py': 'import six\n',
    'jobs/__init__.py': '',
    'tests/test_a.py': 'import web\ndef test_a(): assert web.six.__version__ == "1.16.0"\n',
  };
  expect(statusesOf(await suiteOf(files, { ownEnvironment: true }))).toEqual({ test_a: 'passing' });
});

test('a build that takes its version from git finds one, and no variable pretends it to other builds', {
  tags: ['slow'],
}, async () => {
  const files = {
    'setup.py': `
      import os
      from setuptools import setup
      assert not [name for name in os.environ if "PRETEND" in name]
      setup(name="tagged", py_modules=["tagged"], use_scm_version=True)
      `,
    'pyproject.toml':
      '[build-system]\nrequires = ["setuptools", "setuptools-scm"]\nbuild-backend = "setuptools.build_meta"\n',
    'tagged.py': '',
    'test_a.py':
      'import importlib.metadata as m, tagged\ndef test_a(): assert m.version("tagged") == "0.1.0"\n',
  };
  expect(statusesOf(await suiteOf(files, { ownEnvironment: true }))).toEqual({ test_a: 'passing' });
});
