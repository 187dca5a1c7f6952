import { expect, test } from 'vitest';
import { screenEdits } from '../../src/pytest/screen.js';
import { runWholeSuite } from '../../src/pytest/suite.js';
import { SANDBOX } from '../support/sandbox.js';
import { namesAt, suiteOf } from '../support/suites.js';
import { failuresIn, removalsOf, screenAll, TRICKY, TRICKY_FAILURES } from '../support/tricky.js';

test.each([...new Set([SANDBOX, 'none'] as const)])(
  'the fast path finds every failure, and falls back only at import (sandbox %s)',
  async (sandbox) => {
    const screened = await screenAll(await suiteOf(TRICKY, { sandbox }));
    expect(failuresIn(screened)).toEqual(TRICKY_FAILURES);
    const slow = Object.entries(screened).filter(([, { route }]) => route !== 'swap');
    expect(slow.map(([name, { route, outcome }]) => `${name} ${route} ${outcome}`)).toEqual([
      'untested none not_covered',
      'at_import import completed',
      'decorator import completed',
      'cases import broken_collection',
    ]);
  },
);

test('fresh runs of the whole suite fail those same tests, and the trace has the calls', {
  tags: ['slow'],
}, async () => {
  const suite = await suiteOf(TRICKY);
  const { trace, edits } = await removalsOf(suite);
  for (const { name, path, content } of edits) {
    expect(
      namesAt(suite, (await runWholeSuite(suite, suite.tree.with(path, content))).failing),
      name,
    ).toEqual(TRICKY_FAILURES[name]);
  }
  expect(trace?.observed_calls.map((call) => `${call.caller_id} > ${call.callee_id}`).sort()).toEqual([
    'Child.value > Base.value',
    'calls_plain > plain',
    'decorator.wrapper > decorated',
  ]);
  const direct = (name: string) =>
    namesAt(suite, trace?.coverage.find((row) => row.function_id === name)?.direct_tests ?? []);
  expect([direct('calls_plain'), direct('plain')]).toEqual([['test_plain'], []]);
});

test('an endless loop, a crash and a broken conftest each get their own outcome, and the rest go on', async () => {
  const screened = await screenAll(
    await suiteOf({
      'lib.py':
        'def done(): return True\ndef safe(): return True\ndef setting(): return 1\ndef last(): return 1\n',
      'conftest.py': 'import lib\nlib.setting() + 1\n',
      'test_lib.py': `
        import os, lib
        def test_loop():
            while not lib.done(): pass
        def test_crash(): lib.safe() or os._exit(1)
        def test_last(): assert lib.last()
        `,
    }),
  );
  expect(screened).toMatchObject({
    done: { outcome: 'timeout' },
    safe: { outcome: 'crashed', route: 'fresh' },
    setting: { outcome: 'broken_collection', failing: ['test_loop', 'test_crash', 'test_last'] },
    last: { outcome: 'completed', route: 'swap', failing: ['test_last'] },
  });
});

test('a test that replaces the profiler still counts', async () => {
  const files = {
    'lib.py': 'def f(): return 1\n',
    'test_lib.py': 'import sys, lib\ndef test_f():\n    sys.setprofile(None)\n    assert lib.f()\n',
  };
  expect(failuresIn(await screenAll(await suiteOf(files)))).toEqual({ f: ['test_f'] });
});

test('a suite that needs a thread from import time is never forked after collection', async () => {
  const files = {
    'lib.py': 'def f(): return 1\n',
    'test_lib.py': `
      import threading, time, lib
      worker = threading.Thread(target=time.sleep, args=(60,), daemon=True)
      worker.start()
      def test_worker(): assert worker.is_alive()
      def test_f(): assert lib.f()
      `,
  };
  expect(await screenAll(await suiteOf(files))).toEqual({
    f: { outcome: 'completed', route: 'import', failing: ['test_f'] },
  });
});

test('any edit of one function takes the same path, and one that needs another closure falls back', async () => {
  const source =
    'def make(a, b):\n    def inner(self=None):\n        return a\n    return inner\n\nkept = make(1, 1)\n';
  const suite = await suiteOf({
    'lib.py': source,
    'test_lib.py': 'import lib\ndef test_kept(): assert lib.kept() == 1\n',
  });
  const [, inner] = (await removalsOf(suite)).edits;
  const mutants = ['return a + 1', 'c = a\n        return c', 'return b'].map((body) => ({
    ...inner,
    content: Buffer.from(source.replace('return a', body)),
  }));
  const screened = await screenEdits(suite, mutants);
  expect(screened.map(({ route, failing }) => [route, failing.length])).toEqual([
    ['swap', 1],
    ['swap', 0],
    ['fresh', 0],
  ]);
});

test('what one fork writes, changes or deletes never reaches the next', async () => {
  const files = {
    'lib.py': 'def a(): return 1\ndef b(): return 1\ndef c(): return 1\ndef d(): return 1\n',
    'data/counter': '0',
    'data/once': '',
    'test_lib.py': `
      import os, pathlib, tempfile, lib
      def cached(folder, work):
          path = pathlib.Path(folder, work.__name__)
          path.exists() or path.write_text(str(work()))
          return path.read_text()
      def test_home(): assert cached(pathlib.Path.home(), lib.a) == "1" and lib.d()
      def test_temporary(): assert cached(tempfile.gettempdir(), lib.b) == "1" and lib.d()
      def test_cached_on_disk(): assert cached(tempfile.gettempdir(), lib.b) == "1"
      def test_tree():
          lib.d()
          counter = pathlib.Path("data/counter")
          assert counter.read_text() == "0"
          counter.write_text("1")
          os.remove("data/once")
          os.mkdir("made")
          assert lib.c()
      `,
  };
  expect(await screenAll(await suiteOf(files))).toMatchObject({
    a: { route: 'swap', failing: ['test_home'] },
    b: { route: 'swap', failing: ['test_temporary', 'test_cached_on_disk'] },
    c: { route: 'swap', failing: ['test_tree'] },
    d: { route: 'swap', failing: ['test_home', 'test_temporary'] },
  });
});

const INDIRECT = {
  'pytest.ini': '[pytest]\nfilterwarnings = error\n',
  'lib.py': 'def quiet(): return True\ndef count(): return 1\n',
  'test_lib.py': `
    import logging, sys, threading, warnings
    import pytest
    import lib

    class Dying:
        def __del__(self): assert lib.quiet()

    @pytest.fixture
    def checked_after():
        yield
        assert lib.quiet()

    def test_warning(): lib.quiet() or warnings.warn("loud")
    def test_log_format(): logging.getLogger("x").error("%d", lib.count())
    def test_finalizer(): Dying()
    def test_teardown(checked_after): pass
    def test_skip(): lib.quiet() or pytest.skip()
    def test_exit(): lib.quiet() or sys.exit(0)
    def test_unharmed(): lib.quiet()
    def test_captured(capsys):
        print(lib.count())
        assert capsys.readouterr().out == "1\\n"
    def test_thread():
        thread = threading.Thread(target=lambda: lib.count() + 1)
        thread.start()
        thread.join()
    `,
};

test("without pytest's hooks, a test still fails through warnings, logs, threads and finalizers", async () => {
  const suite = await suiteOf(INDIRECT);
  const { trace, edits } = await removalsOf(suite);
  expect(trace?.lean).toBe(true);
  const fast = (await screenEdits(suite, edits)).map(({ failing }) => namesAt(suite, failing));
  expect(fast).toEqual([
    ['test_warning', 'test_finalizer', 'test_teardown', 'test_skip', 'test_exit'],
    ['test_log_format', 'test_captured', 'test_thread'],
  ]);
  for (const [at, { path, content }] of edits.entries())
    expect(namesAt(suite, (await runWholeSuite(suite, suite.tree.with(path, content))).failing)).toEqual(
      fast[at],
    );
});

test("a suite's own hooks around tests are kept", async () => {
  const suite = await suiteOf({
    'lib.py': 'def f(): return 1\n',
    'conftest.py': 'import lib\ndef pytest_runtest_setup(item): assert lib.f()\n',
    'test_lib.py': 'def test_a(): pass\n',
  });
  expect(failuresIn(await screenAll(suite))).toEqual({ f: ['test_a'] });
});

test.each([
  [
    'pytest',
    'import lib, pytest\n@pytest.mark.parametrize("n", range(5))\ndef test_f(n): assert lib.f(n) == n\n',
  ],
  [
    'unittest',
    `import lib, unittest\nclass T(unittest.TestCase):\n${[0, 1, 2, 3, 4].map((n) => `  def test_${n}(self): self.assertEqual(lib.f(${n}), ${n})\n`).join('')}`,
  ],
])('a fork tells crashes from failed assertions in %s tests, and can stop early', async (_, tests) => {
  const source = 'def f(n):\n    return n\n';
  const suite = await suiteOf({ 'lib.py': source, 'test_lib.py': tests });
  const [edit] = (await removalsOf(suite)).edits;
  const mutant = (body: string, maxFailing?: number) => ({
    ...edit,
    content: Buffer.from(source.replace('return n', body)),
    maxFailing,
  });
  expect(
    await screenEdits(suite, [mutant('return -n'), mutant('return 1 / n'), mutant('return -n', 2)]),
  ).toMatchObject([
    { failing: [1, 2, 3, 4], crashes: 0, in_traceback: false },
    { failing: [0, 2, 3, 4], crashes: 1, in_traceback: true },
    { failing: [1, 2] },
  ]);
});
