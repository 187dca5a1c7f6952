import { expect, test } from 'vitest';
import { runWholeSuite } from '../../src/pytest/suite.js';
import { SANDBOX } from '../support/sandbox.js';
import { statusesOf, suiteOf } from '../support/suites.js';

const LIB = { 'lib.py': 'def one():\n    return 1\n', 'conftest.py': 'import lib\n' };

test.each([...new Set([SANDBOX, 'none'] as const)])(
  'repeats sort the tests, whatever their ids and output (sandbox %s)',
  async (sandbox) => {
    const suite = await suiteOf(
      {
        ...LIB,
        'test_kinds.py': `
        import os, sys, time, unittest
        import pytest

        SEED = os.environ["PYTHONHASHSEED"]

        @pytest.mark.parametrize("sum", ["1 + 1", "a::b PASSED"])
        def test_odd_id(sum, capfd):
            with capfd.disabled():
                os.write(2, b"\\xff\\xfe FAILED not text")

        @pytest.mark.parametrize("volatile", [repr(object()), str(time.time()), __file__])
        def test_volatile(volatile): pass

        @pytest.mark.parametrize("seed", [SEED])
        def test_renamed(seed): pass

        def test_fails(): assert False
        def test_flaky(): assert SEED != "1"
        def test_skipped(): pytest.skip()

        @pytest.mark.xfail
        def test_expected(): pass

        @pytest.fixture
        def bad_teardown():
            yield
            raise OSError

        def test_teardown(bad_teardown): pass

        class Old(unittest.TestCase):
            def test_plain(self): pass

            def test_subtests(self):
                for n in (1, 2):
                    with self.subTest(n):
                        self.assertEqual(n, 1)
        `,
        'test_uncollectable.py': 'import absent_module\n',
      },
      { baselineRuns: 3, sandbox },
    );
    const statuses = statusesOf(suite);
    expect(statuses).toMatchObject({
      'test_odd_id[1 + 1]': 'passing',
      'test_odd_id[a::b PASSED]': 'passing',
      'test_renamed[0]': 'unstable_id',
      test_fails: 'failing',
      test_flaky: 'flaky',
      test_skipped: 'skipped',
      test_expected: 'skipped',
      test_teardown: 'failing',
      'Old::test_plain': 'passing',
      'Old::test_subtests': 'failing',
    });
    expect(
      Object.entries(statuses)
        .filter(([id]) => id.startsWith('test_volatile'))
        .map(([, status]) => status),
    ).toEqual(['passing', 'passing', 'passing']);
    expect(suite.baseline.collection_errors).toEqual([
      { test: 'test_uncollectable.py', message: expect.stringContaining('absent_module') },
    ]);
    expect(await runWholeSuite(suite, suite.tree)).toMatchObject({ outcome: 'completed', failing: [] });
  },
);

test("the repository's options do not stop the suite, even those of plugins that are missing", async () => {
  const suite = await suiteOf({
    ...LIB,
    'pytest.ini':
      '[pytest]\naddopts = -xq --lf --cov lib --cov-report=html -n 4 --randomly-seed=1 --doctest-modules\n',
    'documented.py': '"""\n>>> 1 + 1\n2\n"""\n',
    'test_a.py': 'def test_first(): assert False\ndef test_second(): pass\n',
  });
  expect(statusesOf(suite)).toEqual({ documented: 'passing', test_first: 'failing', test_second: 'passing' });
});

test('a test command is honoured, with several sessions and a venv folder too', async () => {
  const files = {
    ...LIB,
    'test_a.py': 'def test_a(): assert False\ndef test_left_out(): pass\n',
    'test_b.py': 'def test_b(): pass\n',
  };
  const suite = await suiteOf(files, {
    testCommand:
      'source venv/bin/activate && ./venv/bin/pytest test_a.py -k "not left_out" && pytest test_b.py',
  });
  expect(statusesOf(suite)).toEqual({ test_a: 'failing', test_b: 'passing' });
});

test.each([
  [
    'unittest files under other names',
    { 'tests.py': 'import unittest\nclass T(unittest.TestCase):\n    def test_a(self): pass\n' },
    'T::test_a',
  ],
  [
    'doctests alone',
    { 'lib.py': 'def one():\n    """\n    >>> one()\n    1\n    """\n    return 1\n' },
    'lib.one',
  ],
])('%s are found where pytest alone finds nothing', async (_name, files, id) => {
  expect(statusesOf(await suiteOf({ ...LIB, ...files }))).toEqual({ [id]: 'passing' });
});

test('tests that reach the source through a subprocess alone are usable', async () => {
  const tests =
    'import subprocess, sys\ndef test_a(): subprocess.run([sys.executable, "-c", "import lib"], check=True)\n';
  expect(statusesOf(await suiteOf({ 'lib.py': '', 'test_a.py': tests }))).toEqual({ test_a: 'passing' });
});

test.each([
  ['no_tests', {}, {}, /collected no tests.*--test-command/],
  ['no_tests', {}, { testCommand: 'true' }, /did not run pytest/],
  ['no_passing_tests', { 'test_a.py': 'def test_a(): raise OSError("no network")\n' }, {}, /no network/],
  ['broken_collection', { 'conftest.py': 'import absent_module\n' }, {}, /absent_module[\s\S]*--install/],
  [
    'broken_collection',
    { 'pytest.ini': '[pytest]\naddopts = --odd\n' },
    {},
    /refused its arguments[\s\S]*--odd[\s\S]*--test-command/,
  ],
  [
    'wrong_import',
    { 'conftest.py': '', 'test_a.py': 'def test_a(): pass\n' },
    {},
    /pass without the code in lib.py/,
  ],
  [
    'crashed',
    {
      'test_a.py':
        'import os\ndef test_a():\n    for _ in range(200): os.write(1, b"." * 2**20)\ndef test_b(): pass\n',
    },
    { memoryMb: 128 },
    /more memory than --memory-mb allows in test_a.py::test_a/,
  ],
  ['crashed', { 'test_a.py': 'import os\ndef test_a(): os._exit(0)\n' }, {}, /died in test_a.py::test_a/],
  [
    'timeout',
    { 'test_a.py': 'import time\ndef test_a(): time.sleep(60)\n' },
    { testTimeout: 5 },
    /--deselect test_a.py::test_a/,
  ],
  [
    'wrong_import',
    { 'src/iniconfig/__init__.py': '', 'test_a.py': 'import iniconfig\ndef test_a(): pass\n' },
    {},
    /import iniconfig from .*site-packages/,
  ],
])('an unusable suite is %s', async (outcome, files, settings, message) => {
  await expect(suiteOf({ ...LIB, ...files }, settings)).rejects.toMatchObject({
    outcome,
    message: expect.stringMatching(message),
  });
});
