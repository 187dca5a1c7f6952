import { expect, test } from 'vitest';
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
