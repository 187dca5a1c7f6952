import { beforeAll, expect, test } from 'vitest';
import { compileFault } from '../../src/grading/rules.js';
import { checkBaselineHolds } from '../../src/pytest/drift.js';
import { runWholeSuite, type Suite } from '../../src/pytest/suite.js';
import { namesAt, suiteOf } from '../support/suites.js';

let suite: Suite;
const withBody = (body: string) => suite.tree.with('code/lib.py', Buffer.from(`def one():\n    ${body}\n`));

beforeAll(async () => {
  suite = await suiteOf(
    {
      'pytest.ini': '[pytest]\npythonpath = code\n',
      'code/lib.py': 'def one():\n    return 1\n',
      'test_lib.py':
        'from lib import one\ndef test_before(): pass\ndef test_one(): assert one() == 1\ndef test_after(): pass\n',
    },
    { memoryMb: 512 },
  );
});

test.each([
  ['return 2 - 1', 'completed', []],
  // As long as the original, so stale bytecode would hide it.
  ['return 2', 'completed', ['test_one']],
  ['import pytest; pytest.skip()', 'completed', ['test_one']],
  ['import pytest; pytest.xfail()', 'completed', ['test_one']],
  ['raise SystemExit(0)', 'completed', ['test_one']],
  ['import os; os._exit(0)', 'crashed', ['test_one', 'test_after']],
  ['import pytest; pytest.exit("done", 0)', 'crashed', ['test_one', 'test_after']],
  ['return 1\nraise ImportError', 'broken_collection', ['test_before', 'test_one', 'test_after']],
  ['return 1\nimport os; os._exit(0)', 'broken_collection', ['test_before', 'test_one', 'test_after']],
  ...(process.platform === 'linux'
    ? [['import time; kept = b"x" * 2**30; time.sleep(60)', 'crashed', ['test_one', 'test_after']]]
    : []),
] as [string, string, string[]][])('a body of %j ends as %s', async (body, outcome, failing) => {
  const result = await runWholeSuite(suite, withBody(body));
  expect([result.outcome, namesAt(suite, result.failing)]).toEqual([outcome, failing]);
  expect(result.failures.length > 0).toBe(failing.length > 0);
});

test('a run that cannot start is a fault of the machine, not a failing test', async () => {
  const broken = { ...suite, baseline: { ...suite.baseline, command: 'no-such-python -m pytest' } };
  await expect(runWholeSuite(broken, suite.tree)).rejects.toMatchObject({ name: 'InfrastructureError' });
});

test('a baseline that no longer holds is refused, by the test that broke', async () => {
  await checkBaselineHolds(suite);
  await expect(checkBaselineHolds({ ...suite, tree: withBody('return 2') })).rejects.toThrow(
    /1 test that passed.*test_lib.py::test_one/s,
  );
});

test("the repository's Python checks an edit without running it", async () => {
  expect(await compileFault(suite, Buffer.from('raise SystemExit(1)\n'))).toBeUndefined();
  expect(await compileFault(suite, Buffer.from('def f():\n    nonlocal x\n'))).toMatch(/nonlocal.*line 2/);
});
