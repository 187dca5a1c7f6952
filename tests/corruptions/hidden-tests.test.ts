import { beforeAll, expect, test } from 'vitest';
import { traitsOf } from '../../src/agents/traits.js';
import { splitTests } from '../../src/corruptions/split-tests.js';
import { CallGraph } from '../../src/difficulty/measures/call-graph.js';
import { applyRule } from '../../src/grading/rules.js';
import type { Evidence } from '../../src/pytest/evidence.js';
import type { Suite } from '../../src/pytest/suite.js';
import { deleteFunctions } from '../../src/python/delete-functions.js';
import { splitProblemId } from '../../src/schema/ids.js';
import type { Problem } from '../../src/schema/subjects.js';
import { publish } from '../../src/store/records.js';
import { dedent } from '../support/folders.js';
import { problemOf } from '../support/problems.js';
import { namesAt, suiteOf } from '../support/suites.js';

let suite: Suite;
let base: Problem;
const untraced = { graph: new CallGraph([], []), spectrum: undefined } as Evidence;
const hideIn = (problem: Problem, test: string) =>
  splitTests(suite, problem, { declared: [`tests/${test}`], share: null, seed: 0 }, untraced);
const hide = (name: string) => hideIn(base, `test_lib.py::${name}`);
const returning = (value: string) =>
  problemOf(
    suite,
    suite.tree.with('lib.py', Buffer.from(`def one():\n    return ${value}\n`)),
    'lib.py',
    'one',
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
    'tests/test_state.py': `
      import lib
      import pytest

      SEEN, CACHE = [], {}

      def test_spoils():
          SEEN.append(lib.one())

      def test_spoiled():
          assert 2 not in SEEN

      def test_shields():
          CACHE["one"] = 1

      def test_shielded():
          assert CACHE.get("one", lib.one()) == 1

      @pytest.mark.parametrize("value", [lib.one() + 1], ids=["two"])
      def test_at_import(value):
          assert value > 0
      `,
  });
  base = await returning('2');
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

test('a test cannot be hidden if a shown test then passes or fails differently on the corrupted code', async () => {
  expect(await hideIn(base, 'test_state.py::test_spoils')).toBe('cannot_hide');
  expect(await hideIn(base, 'test_state.py::test_shields')).toBe('cannot_hide');
});

test('shown tests may start to pass if the hidden test kept their file from being collected', async () => {
  const broken = await returning('None');
  expect(namesAt(suite, broken.failing)).toContain('test_spoils');
  const problem = (await hideIn(broken, 'test_state.py::test_at_import')) as Problem;
  expect(namesAt(suite, problem.held_out)).toEqual(['test_at_import[two]']);
  expect(problem.failing).toEqual(broken.failing);
});

test('a new problem says that tests hidden by name count, and a stored one keeps its id and brief', async () => {
  const { id, unfair, ...rest } = (await hide('TestA')) as Problem;
  expect(traitsOf({ id, unfair, ...rest })).toEqual(['unseen_tests']);
  const storedId = splitProblemId(base.id, rest.shown_tests);
  expect(id).not.toBe(storedId);
  publish(suite.workspace, 'candidate', storedId, rest);
  const stored = (await hide('TestA')) as Problem;
  expect([stored.id, traitsOf(stored)]).toEqual([storedId, []]);
});

test('a helper class stays whole, and a test class loses the helpers of its hidden tests', async () => {
  const shown = `
    class Visitor:
        depth: int = 0
        def visit_word(self): pass

    class Base:
        def visit(self): return Visitor()
    BASE_HELPER
    class TestTree(Base):
        class Field:
            messages = {}
        def test_shown(self): self.visit(), self.Field()
    HELPER`;
  const withHelpers = shown
    .replace('BASE_HELPER', '    def inherited(self): pass')
    .replace('HELPER', '    def own(self): pass');
  const hidden = '\n        def test_hidden(self): self.visit(), self.Field(), self.own(), self.inherited()';
  const file = (text: string) => ({ 'test_tree.py': Buffer.from(dedent(`${text}\n`)) });
  const changed = await applyRule(suite, 'without_leftovers', file(withHelpers + hidden), file(withHelpers), {
    functions: [['test_tree.py', 'TestTree.test_hidden']],
    hidden: { 'test_tree.py': ['test_tree.py::TestTree::test_hidden'] },
    shown: { 'test_tree.py': ['test_tree.py::TestTree::test_shown'] },
    data_files: [],
    needed: '',
  });
  const words = (text: unknown) => String(text).match(/\w+/g);
  expect(words(changed['test_tree.py'])).toEqual(words(shown.replace(/\w*HELPER/g, '')));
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
