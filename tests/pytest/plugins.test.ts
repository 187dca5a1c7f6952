import { expect, test } from 'vitest';
import { runWholeSuite } from '../../src/pytest/suite.js';
import { suiteOf } from '../support/suites.js';
import { failuresIn, screenAll, TRICKY, TRICKY_FAILURES } from '../support/tricky.js';

test('coverage, xdist, random order and -x, really installed and switched on, change no outcome', async () => {
  const files = {
    ...TRICKY,
    'pytest.ini':
      '[pytest]\naddopts = -x -n 2 --dist loadfile --cov=lib --cov-fail-under=100 --randomly-seed=7\n',
  };
  const suite = await suiteOf(files, {
    install: 'pip install pytest-cov pytest-xdist pytest-randomly',
    baselineRuns: 2,
  });
  expect(suite.baseline.tests.filter(({ status }) => status !== 'passing')).toEqual([]);
  expect(failuresIn(await screenAll(suite))).toEqual(TRICKY_FAILURES);
});

test('a hook of the repository that edits tracebacks gets one for every failure', async () => {
  const suite = await suiteOf({
    'lib.py': 'LIMIT = 99\n',
    'conftest.py':
      'def pytest_exception_interact(report):\n    report.longrepr.reprtraceback.reprentries[-1].style = "short"\n',
    'test_lib.py':
      'import lib, pytest\n@pytest.mark.parametrize("n", range(20, 0, -1))\ndef test_n(n): assert n <= lib.LIMIT\n',
  });
  const { outcome, failing } = await runWholeSuite(
    suite,
    suite.tree.with('lib.py', Buffer.from('LIMIT = 5\n')),
  );
  expect([outcome, failing.length]).toEqual(['completed', 15]);
});
