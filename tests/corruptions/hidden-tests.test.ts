import { beforeAll, expect, test } from 'vitest';
import { splitTests } from '../../src/corruptions/split-tests.js';
import { CallGraph } from '../../src/difficulty/measures/call-graph.js';
import type { Evidence } from '../../src/pytest/evidence.js';
import type { Suite } from '../../src/pytest/suite.js';
import { deleteFunctions } from '../../src/python/delete-functions.js';
import type { Problem } from '../../src/schema/subjects.js';
import { dedent } from '../support/folders.js';
import { problemOf } from '../support/problems.js';
import { namesAt, suiteOf } from '../support/suites.js';

let suite: Suite;
let base: Problem;
const untraced = { graph: new CallGraph([], []), spectrum: undefined } as Evidence;
const hide = (...names: string[]) =>
  splitTests(
    suite,
    base,
    { declared: names.map((name) => `tests/test_lib.py::${name}`), share: null, seed: 0 },
    untraced,
  );

beforeAll(async () => {
  suite = await suiteOf({
    'lib.py': 'def one():\n    return 1\n',
    'tests/mixins.py':
      'import lib\n\nclass Shared:\n    def test_shared(self):\n        assert lib.one() == 1\n',
    'tests/test_lib.py': `
      import lib
      from mixins import Shared

      STATE = []

      class TestA(Shared): pass
      class TestB(Shared): pass

      class TestOverride(Shared):
          def test_shared(self):
              assert lib.one() < 2

      def test_prepares():
          STATE.append(1)
          assert lib.one() == 1

      def test_relies():
          assert STATE
      `,
  });
  base = await problemOf(
    suite,
    suite.tree.with('lib.py', Buffer.from('def one():\n    return 2\n')),
    'lib.py',
    'one',
  );
});

test('an inherited test is hidden from every class that inherits it', async () => {
  const problem = (await hide('TestA')) as Problem;
  expect(namesAt(suite, problem.held_out)).toEqual(['TestA::test_shared', 'TestB::test_shared']);
  expect(problem.shown_tests.map(({ path }) => path)).toEqual(['tests/mixins.py']);
  expect(problem.failing).toEqual(base.failing);
});

test('a test that another needs cannot be hidden, nor one whose deletion uncovers a namesake', async () => {
  expect(await hide('test_prepares')).toBe('cannot_hide');
  expect(await hide('TestOverride')).toBe('cannot_hide');
});

test('functions go with their decorators and comments, and no block is left empty', async () => {
  const source = dedent(`
    import x


    # About a.
    @mark(
        1)
    def a():
        pass
        # Still a.


    class B:
        def b(self): pass

        def c(self): pass


    class D:
        def b(self): pass

        def d(self): pass
    `);
  const left = 'import x\n\n\nclass B:\n    pass\n\n\nclass D:\n    def b(self): pass\n';
  const crlf = (text: string): Buffer => Buffer.from(text.replaceAll('\n', '\r\n'));
  expect((await deleteFunctions(crlf(source), new Set(['a', 'B.b', 'B.c', 'D.d']))).toString()).toBe(
    crlf(left).toString(),
  );
});
