import { expect } from 'vitest';
import { removal } from '../../src/corruptions/removal.js';
import { routerFor } from '../../src/pytest/routes.js';
import { type FunctionEdit, screenEdits } from '../../src/pytest/screen.js';
import type { Suite } from '../../src/pytest/suite.js';
import { type Trace, traceSuite } from '../../src/pytest/trace.js';
import { listFunctions } from '../../src/python/functions.js';
import type { Files } from './folders.js';
import { namesAt } from './suites.js';

/** A function for each way in which running only the covering tests could go wrong. */
export const TRICKY: Files = {
  'pytest.ini': '[pytest]\n',
  'lib.py': `
    import functools

    def plain(): return 1
    def calls_plain(): return [plain() for _ in "a"][0]
    def untested(): return 1
    def at_import(): return 1
    CONSTANT = at_import()

    def decorator(function):
        @functools.wraps(function)
        def wrapper():
            return function() + 1
        return wrapper

    @decorator
    def decorated(): return 1

    def cases(): return [1, 2]
    def for_fixture(): return 1

    @functools.lru_cache
    def cached(): return 1

    def in_thread(): return 1
    def in_subprocess(): return 1
    def in_fork(): return 1
    def leaves_state(): return 1
    def needs_state(): return 1

    def generator():
        yield 1

    def never_advanced():
        yield 1

    async def coroutine(): return 1

    class Base:
        def value(self): return 1

    class Child(Base):
        def value(self, __private=0):
            return super().value() + __private
    `,
  'lazy.py': 'def at_lazy_import(): return 1\nVALUE = at_lazy_import()\n',
  'test_cases.py': 'import lib, pytest\n@pytest.mark.parametrize("n", lib.cases())\ndef test_case(n): pass\n',
  'test_lib.py': `
    import asyncio, os, subprocess, sys, threading
    import pytest
    import lib

    @pytest.fixture(scope="session")
    def shared(): return lib.for_fixture()

    def test_plain(): assert lib.calls_plain() == 1
    def test_constant(): assert lib.CONSTANT == 1
    def test_decorated(): assert lib.decorated() == 2
    def test_fixture_1(shared): assert shared == 1
    def test_fixture_2(shared): assert shared == 1
    def test_cached_1(): assert lib.cached() == 1
    def test_cached_2(): assert lib.cached() == 1
    def test_generator(): assert list(lib.generator()) == [1]
    def test_never_advanced(): assert iter(lib.never_advanced())
    def test_coroutine(): assert asyncio.run(lib.coroutine()) == 1
    def test_super(): assert lib.Child().value() == 1
    def test_lazy_1(): assert __import__("lazy").VALUE == 1
    def test_lazy_2(): assert __import__("lazy").VALUE == 1

    def test_thread():
        seen = []
        thread = threading.Thread(target=lambda: seen.append(lib.in_thread()))
        thread.start()
        thread.join()
        assert seen == [1]

    def test_subprocess():
        subprocess.run([sys.executable, "-c", "import lib; assert lib.in_subprocess() == 1"], check=True)

    def test_fork():
        pid = os.fork()
        if pid == 0:
            os._exit(lib.in_fork() != 1)
        assert os.waitpid(pid, 0)[1] == 0
    `,
  'test_state.py': `
    import lib

    state = []

    def test_leaves(): state.append(lib.leaves_state())
    def test_needs(): assert state == [1] and lib.needs_state() == 1
    `,
};

export const TRICKY_FAILURES: Record<string, string[]> = {
  at_lazy_import: ['test_lazy_1', 'test_lazy_2'],
  plain: ['test_plain'],
  calls_plain: ['test_plain'],
  untested: [],
  at_import: ['test_constant'],
  decorator: ['test_decorated'],
  'decorator.wrapper': ['test_decorated'],
  decorated: ['test_decorated'],
  cases: ['test_case[1]', 'test_case[2]'],
  for_fixture: ['test_fixture_1', 'test_fixture_2'],
  cached: ['test_cached_1', 'test_cached_2'],
  in_thread: ['test_thread'],
  in_subprocess: ['test_subprocess'],
  in_fork: ['test_fork'],
  leaves_state: ['test_needs'],
  needs_state: ['test_needs'],
  generator: ['test_generator'],
  never_advanced: ['test_never_advanced'],
  coroutine: ['test_coroutine'],
  'Base.value': ['test_super'],
  'Child.value': ['test_super'],
};

/** Traces the suite, and prepares the removal of each function. A function's id here is its name. */
export async function removalsOf(
  suite: Suite,
): Promise<{ trace: Trace | undefined; edits: (FunctionEdit & { name: string })[] }> {
  const functions = [];
  for (const path of suite.repo.source_files) {
    for (const found of await listFunctions(suite.tree.read(path))) {
      functions.push({
        ...found,
        path,
        function_id: found.qualname,
        start_line: found.startLine,
        end_line: found.endLine,
      });
    }
  }
  const trace = await traceSuite(suite, functions, () => {});
  const routeOf = routerFor(trace);
  const edits = [];
  for (const target of functions) {
    const content = (await removal(suite.tree, target)) as Buffer;
    edits.push({
      name: target.qualname,
      path: target.path,
      line: target.startLine,
      content,
      route: routeOf(target.qualname, target.path),
    });
  }
  return { trace, edits };
}

export async function screenAll(
  suite: Suite,
): Promise<Record<string, { outcome: string; route: string; failing: string[] }>> {
  const { edits } = await removalsOf(suite);
  const screened = await screenEdits(suite, edits);
  expect(screened).toHaveLength(edits.length);
  return Object.fromEntries(
    screened.map(({ outcome, route, failing }, at) => [
      edits[at].name,
      { outcome, route, failing: namesAt(suite, failing) },
    ]),
  );
}

export const failuresIn = (screened: Awaited<ReturnType<typeof screenAll>>) =>
  Object.fromEntries(Object.entries(screened).map(([name, { failing }]) => [name, failing]));
