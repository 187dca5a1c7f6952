// Suites that other tools have been reported to get wrong. Each must give what plain pytest gives.
import { expect, test } from 'vitest';
import { compareWithPlain } from '../../src/pytest/plain.js';
import { routerFor } from '../../src/pytest/routes.js';
import { screenEdits } from '../../src/pytest/screen.js';
import { runWholeSuite, type Suite } from '../../src/pytest/suite.js';
import { traceSuite } from '../../src/pytest/trace.js';
import { listFunctions } from '../../src/python/functions.js';
import { namesAt, statusesOf, suiteOf } from '../support/suites.js';

const LIB = 'def one():\n    return 1\n';
const SLOW = { tags: ['slow'] };
const using = (plugins: string) => ({ install: `pip install pytest ${plugins}` });

const failingWith = async (suite: Suite, text: string, path = 'lib.py'): Promise<string[]> =>
  namesAt(suite, (await runWholeSuite(suite, suite.tree.with(path, Buffer.from(text)))).failing);

const expectPlainAgrees = async (suite: Suite) =>
  expect(await compareWithPlain(suite, suite.tree, suite.baseline)).toMatchObject({ passed: true });

async function traceOf(suite: Suite) {
  const functions = (await listFunctions(suite.tree.read('lib.py'))).map(
    ({ qualname, startLine, endLine }) => ({
      function_id: qualname,
      path: 'lib.py',
      qualname,
      start_line: startLine,
      end_line: endLine,
    }),
  );
  return traceSuite(suite, functions, () => {});
}

/** The tests that the fast path fails without the body of `one`. */
async function screenedOut(suite: Suite): Promise<string[]> {
  const route = routerFor(await traceOf(suite))('one', 'lib.py');
  const content = Buffer.from(suite.tree.text('lib.py').replace('return 1', 'pass'));
  return namesAt(suite, (await screenEdits(suite, [{ path: 'lib.py', line: 1, content, route }]))[0].failing);
}

test('a test that skips a subtest is graded, and may skip no more of them', async () => {
  const suite = await suiteOf({
    'lib.py': LIB,
    'test_lib.py': `
      import unittest
      from lib import one

      class TestOne(unittest.TestCase):
          def test_one(self):
              with self.subTest():
                  self.skipTest("not here")
              with self.subTest():
                  self.assertEqual(one(), 1)
      `,
  });
  expect(statusesOf(suite)).toEqual({ 'TestOne::test_one': 'passing' });
  expect(await failingWith(suite, LIB.replace('1', '2'))).toHaveLength(1);
  expect(await failingWith(suite, 'import unittest\ndef one(): raise unittest.SkipTest()\n')).toHaveLength(1);
  await expectPlainAgrees(suite);
});

test('ids that hold a line number follow their test when lines move', async () => {
  const suite = await suiteOf({
    'lib.py': `${LIB}def two():\n    return 2\n`,
    'test_lib.py': `
      import pytest
      from lib import one, two

      @pytest.mark.parametrize("f", [one, two], ids=lambda f: f"lib.py:{f.__code__.co_firstlineno}")
      def test_value(f): assert f() == ["one", "two"].index(f.__name__) + 1
      `,
  });
  expect(await failingWith(suite, `\n\n${LIB}def two():\n    return 3\n`)).toEqual(['test_value[lib.py:3]']);
});

test('two sessions whose tests have the same ids keep them apart', async () => {
  const project = (name: string) => ({
    [`${name}/pytest.ini`]: '[pytest]\n',
    [`${name}/${name}/__init__.py`]: LIB,
    [`${name}/tests/test_it.py`]: `from ${name} import one\ndef test_one(): assert one() == 1\n`,
  });
  const suite = await suiteOf(
    { ...project('alpha'), ...project('beta') },
    { testCommand: 'pytest alpha && pytest beta' },
  );
  expect(suite.baseline.tests.map(({ id }) => id)).toEqual(
    ['alpha', 'beta'].map((name) => `${name}/tests/test_it.py::test_one`),
  );
  expect(await failingWith(suite, 'def one(): pass\n', 'beta/beta/__init__.py')).toHaveLength(1);
  await expectPlainAgrees(suite);
});

const TEST_ONE = 'from lib import one\ndef test_one(): assert one() == 1\n';

test('a linter in addopts is no test', SLOW, async () => {
  const files = { 'lib.py': LIB, 'test_lib.py': TEST_ONE, 'pytest.ini': '[pytest]\naddopts = --flakes\n' };
  const suite = await suiteOf(files, using('pytest-flakes'));
  expect(await failingWith(suite, `import os\n${LIB}`)).toEqual([]);
  await expectPlainAgrees(suite);
  // A baseline of the first release has the linter's checks, and must still hold.
  const tests = [...suite.baseline.tests, { ...suite.baseline.tests[0], id: 'lib.py::flake-8' }];
  expect(await failingWith({ ...suite, baseline: { ...suite.baseline, tests } }, LIB)).toEqual([]);
});

test.each([
  [
    'pytest-rerunfailures',
    '',
    'import pytest\nfrom lib import one\ntries = []\n@pytest.mark.flaky(reruns=2)\ndef test_one():\n    tries.append(1)\n    assert len(tries) > 1 and one() == 1\n',
  ],
  [
    'flaky',
    '',
    'from flaky import flaky\nfrom lib import one\ntries = []\n@flaky(max_runs=3)\ndef test_one():\n    tries.append(1)\n    assert len(tries) > 1 and one() == 1\n',
  ],
  ['iniconfig', '--mypy-ignore-missing-imports --pylint-rcfile lint.rc', TEST_ONE],
  ['typeguard', '--typeguard-packages=lib', TEST_ONE],
  [
    'pytest-asyncio-concurrent',
    '',
    'import pytest\nfrom lib import one\n@pytest.mark.asyncio_concurrent(group="g")\nasync def test_one(): assert one() == 1\n',
  ],
  [
    'pytest-randomly',
    '--randomly-seed=7',
    'import random\nfrom lib import one\ndef test_one(pytestconfig): assert one() == 1 and pytestconfig.option.randomly_seed == 7\n',
  ],
])('with %s, no test and no failure is lost', SLOW, async (plugin, addopts, tests) => {
  const files = {
    'lib.py': LIB.replace('():', '() -> int:'),
    'test_lib.py': tests,
    'pytest.ini': `[pytest]\naddopts = ${addopts}\n`,
  };
  const suite = await suiteOf(files, using(plugin));
  expect(statusesOf(suite)).toEqual({ test_one: 'passing' });
  expect(await screenedOut(suite)).toEqual(['test_one']);
  await expectPlainAgrees(suite);
});

test('calls keep their callers when greenlets switch', SLOW, async () => {
  const lib = `from greenlet import getcurrent, greenlet
${LIB}def two():
    return 2
def inner():
    getcurrent().parent.switch()
    return one()
def outer():
    other = greenlet(inner)
    other.switch()
    return two() + other.switch()
`;
  const suite = await suiteOf(
    { 'lib.py': lib, 'test_lib.py': 'from lib import outer\ndef test_it(): assert outer() == 3\n' },
    using('greenlet'),
  );
  const edges = (await traceOf(suite)).observed_calls.map(
    ({ caller_id, callee_id }) => `${caller_id} ${callee_id}`,
  );
  expect(edges.filter((edge) => edge !== 'outer inner').sort()).toEqual(['inner one', 'outer two']);
});
