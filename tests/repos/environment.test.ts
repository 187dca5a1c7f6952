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
    const environment = await ensureEnvironment(workspace, repo);
    expect(Object.keys(contentsOf(environment.venv)).join()).toContain('six-1.16.0.dist-info');
    const path = 'src/greeter/__init__.py';
    const corrupted = suite.tree.with(path, Buffer.from(PACKAGE[path].replace(ANSWER, 'return "wrong"')));
    expect(namesAt(suite, (await runWholeSuite({ ...suite, environment }, corrupted)).failing)).toEqual([
      'test_import',
      'test_script',
    ]);
  },
);
