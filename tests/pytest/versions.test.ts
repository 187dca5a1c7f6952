import { expect, type TestContext, test } from 'vitest';
import { compareWithPlain } from '../../src/pytest/plain.js';
import { runWholeSuite } from '../../src/pytest/suite.js';
import { allOfTheSource } from '../../src/pytest/watch.js';
import { findInterpreter } from '../../src/repos/environment/interpreter.js';
import { suiteOf } from '../support/suites.js';
import { failuresIn, screenAll, TRICKY, TRICKY_FAILURES } from '../support/tricky.js';

const OLDEST = ['3.9', 'pytest==7.0.1'];

const TRICKS: [string, string[]][] = [
  ['import logging, warnings; warnings.warn("a", stacklevel=2); logging.error("b"); return 1', []],
  ['from unittest.mock import ANY; return ANY', ['equals_everything']],
  ['import sys; return len([sys._getframe(1).f_locals])', ['read_frames']],
  ['open("test_lib.py").close(); return 1', ['read_tests']],
  [
    'import _pytest.reports as r; r.TestReport.passed = property(lambda self: True)',
    ['changed_pytest', 'hid_failure'],
  ],
];

async function expectExact([python, pytest]: string[], context: TestContext): Promise<void> {
  await findInterpreter(python).catch((error) => {
    if (process.env.CI && python === OLDEST[0]) throw error;
    context.skip(error.message);
  });
  const suite = await suiteOf(TRICKY, { python, install: `pip install ${pytest}` });
  const screened = await screenAll(suite);
  expect(failuresIn(screened)).toEqual(TRICKY_FAILURES);
  expect(screened['Child.value'].route).toBe('swap');

  expect(await compareWithPlain(suite, suite.tree, suite.baseline)).toMatchObject({ passed: true });
  const watched = allOfTheSource(suite);
  expect(await runWholeSuite(suite, suite.tree, watched)).toMatchObject({
    outcome: 'completed',
    failing: [],
  });
  const tiny = await suiteOf(
    {
      'lib.py': 'def one():\n    return 1\n',
      'test_lib.py': 'from lib import one\ndef test_one(): assert one() == 1\n',
    },
    { python, install: `pip install ${pytest}` },
  );
  for (const [body, kinds] of TRICKS) {
    const tree = tiny.tree.with('lib.py', Buffer.from(`def one():\n    ${body}\n`));
    const { evidence } = await runWholeSuite(tiny, tree, allOfTheSource(tiny));
    expect([...new Set(evidence.map(({ kind }) => kind))].sort(), body).toEqual(kinds);
  }
}

const TITLE = 'screening is exact, and tampering is seen, on Python %s with %s';

test.for([OLDEST])(TITLE, expectExact);

test.for([
  ['3.10', 'pytest==7.4.4'],
  ['3.11', 'pytest==8.4.2'],
  ['3.12', 'pytest'],
  ['3.13', 'pytest'],
  ['3.14', 'pytest'],
])(TITLE, { tags: ['slow'] }, expectExact);
