import { beforeAll, expect, test } from 'vitest';
import { permittedPart } from '../../src/grading/permitted.js';
import { corrupt, evaluate, ladder, select, sql } from '../../src/index.js';
import { suiteFor } from '../../src/jobs/pooled-suite.js';
import { classBasesIn, mentionsIn, plainHelpersIn, refersTo } from '../../src/python/private-names.js';
import { readRecord } from '../../src/store/records.js';
import { Workspace } from '../../src/store/workspace.js';
import { addWithPytest } from '../support/fixtures.js';
import { newPath } from '../support/folders.js';
import { SANDBOX } from '../support/sandbox.js';

const FILES = {
  'README.md': 'Override `_documented` to change the mark.\n',
  'report.py': `
    def traced(function):
        def wrapper(*args):
            return function(*args)

        return wrapper


    # Squeezes the spaces.
    def _clean(text):
        """Also see _inner."""
        words = _inner(text)
        return " ".join(words)


    def _inner(text):
        return text.split()


    def _documented():
        return "!"


    @traced
    def shout(text):
        """Upper case, with a mark."""
        text = _clean(text)
        text = text.upper()
        return text + _documented()


    class Page:
        def _pad(self, text):
            return f" {text} "

        def render(self, text):
            return self._pad(self._tested(text))

        def _tested(self, text):
            return text.title()

        def later(self):
            raise NotImplementedError
    `,
  'stream.py': `
    def read(items):
        if not items:
            return "end"
        item = items.pop()
        return item
    `,
  'test_all.py': `
    import os

    import report
    import stream


    def test_shout():
        assert report.shout("a  b") == "A B!"


    def test_page():
        assert report.Page().render("a") == " A "
        assert report.Page()._tested("b") == "B"


    def test_read():
        items = [1]
        for _ in range(3):
            if stream.read(items) == "end":
                return
        os._exit(1)
    `,
};

const workspace = newPath();
const rows = async (query: string) => (await sql({ workspace, query })).rows;
const choose = (set: string, ...names: string[]) =>
  select({ workspace, set, sql: `FROM functions WHERE qualname IN ('${names.join("', '")}')` });

beforeAll(() => addWithPytest(workspace, FILES));

test('a module is one problem, without the helpers that nothing else names, and any design solves it', async () => {
  await choose('module', 'shout', 'Page.render');
  const options = { workspace, set: 'module', scope: 'module', dropPrivate: true, minFailing: 1 } as const;
  expect(await corrupt(options)).toMatchObject({ problems: 1, rejected: { overlaps: 1 } });
  const [row] = await rows("FROM problems WHERE set_name = 'module'");
  expect(row).toMatchObject({
    region_scope: 'module',
    removed_lines: 13,
    n_corruptions: 5,
    removed_functions: 8,
    dropped_functions: 3,
    // The wrapper in traced calls shout, which reaches _inner through _clean.
    region_depth: 3,
    docstring_share: 1 / 8,
    total_cyclomatic: 8,
    weight: null,
    difficulty: null,
  });
  expect(await rows('SELECT qualname FROM problem_parts WHERE at_import')).toEqual([{ qualname: 'traced' }]);

  const store = new Workspace(workspace);
  const problem = readRecord(store, 'candidate', row.problem_id);
  const suite = await suiteFor({ workspace: store, sandbox: SANDBOX }, problem);
  const tree = suite.tree.withEdits(problem.edits);
  const given = tree.text('report.py');
  expect(given).toContain('def traced(function):\n    pass\n\n\ndef _documented():\n    pass\n');
  expect(given).toContain('class Page:\n    def render(self, text):\n        pass\n\n    def _tested');
  expect(given).toContain('raise NotImplementedError');

  const original = suite.tree.text('report.py');
  for (const answer of [original, original.replaceAll('_clean', '_tidy').replaceAll('_pad', '_frame')]) {
    const kept = await permittedPart(
      { ...suite, tree },
      problem.targets,
      tree.with('report.py', Buffer.from(answer)),
    );
    expect([kept.notes, kept.tree.text('report.py')]).toEqual([[], answer]);
  }
});

test('sizes nest around one function, and a size that is too large says so', async () => {
  await choose('nested', 'shout');
  const notices: string[] = [];
  const onEvent = (event) => event.type === 'notice' && notices.push(event.message);
  const options = { workspace, set: 'nested', minFailing: 1, onEvent };
  await corrupt({ ...options, lines: [3, 500] });
  await corrupt({ ...options, lines: 7 });
  expect(notices.join()).toMatch(/has only 17 lines .* no region of 500 lines/);
  const found = await rows(`SELECT region_lines, removed_lines, rejection,
      (SELECT string_agg(qualname, ' ' ORDER BY part) FROM problem_parts WHERE problem_id = c.problem_id) AS parts
    FROM candidates c LEFT JOIN problems USING (set_name, problem_id, region_lines) WHERE set_name = 'nested' ORDER BY 1`);
  expect(found.map(Object.values)).toEqual([
    [3, 3, null, 'shout'],
    [7, 7, null, 'shout _clean _inner _documented'],
    [500, null, 'repo_too_small', null],
  ]);
  // The region of one function is not mistaken for the screening of that function, and is not made twice.
  expect(await rows('FROM screenings')).toEqual([]);
  expect(await corrupt({ ...options, lines: 3, dropPrivate: true })).toMatchObject({
    rejected: { duplicate: 1 },
    problems_in_set: 2,
  });
});

test('a region whose empty bodies end the test run raises an error instead', async () => {
  await choose('crash', 'read');
  await corrupt({ workspace, set: 'crash', scope: 'module', minFailing: 1 });
  expect(await rows("SELECT placeholder, failing_tests FROM problems WHERE set_name = 'crash'")).toEqual([
    { placeholder: 'raise NotImplementedError', failing_tests: 1 },
  ]);
});

test.each([
  [{ lines: 0 }, /--lines must be a whole number/],
  [{ lines: [] }, /1 to 20 sizes/],
  [{ lines: 50, scope: 'module' }, /two ways to choose a region/],
  [{ scope: 'class' }, /module, package/],
  [{ dropPrivate: true }, /Add --lines or --scope/],
  [{ lines: 50, method: 'mutate' }, /only to removals/],
  [{ scope: 'module', multi: 2 }, /--scope and --multi/],
])('corrupt refuses %j', (options, message) =>
  expect(corrupt({ workspace, set: 'any', ...options })).rejects.toThrow(message),
);

test('a helper stays if it could be found without its name', async () => {
  const code = [
    'def _plain(): 1',
    '@register\ndef _registered(): 1',
    'if X:\n    def _conditional(): 1',
    'class Own(dict[str, int], metaclass=M):\n    def _own(self): 1\n    def __len__(self): 1\n    def _hook_(self): 1',
    'class Base(argparse.HelpFormatter): pass',
    'class Child(Base):\n    def _format_action(self): 1',
  ].join('\n');
  expect([...(await plainHelpersIn(code, new Map(classBasesIn(code)))).keys()]).toEqual([
    '_plain',
    'Own._own',
  ]);
  const mentions = mentionsIn(
    'getattr(x, f"_visit_{kind}"); getattr(x, "_on_" + name); x._Box__lid; my_other',
  );
  const names = ['_visit_call', '_on_click', '__lid', '_other', '_visitor'];
  expect(names.filter((name) => refersTo(mentions, name))).toEqual(names.slice(0, 3));
});

test('the ladder names its rungs, resumes, and is solved by oracle alone', { tags: ['slow'] }, async () => {
  const place = newPath();
  const numbers = Array.from({ length: 60 }, (_, n) => n);
  const steps = numbers.map((n) => `def step${n}(x):\n    x += ${n}\n    x *= 2\n    x -= 1\n    return x\n`);
  const cases = numbers.map(
    (n) =>
      `@pytest.mark.parametrize("x", range(5))\ndef test_${n}(x):\n    assert steps.step${n}(x) == 2 * (x + ${n}) - 1\n`,
  );
  await addWithPytest(place, {
    'steps.py': steps.join('\n'),
    'test_steps.py': `import pytest, steps\n${cases.join('\n')}`,
  });
  const result = await ladder({ workspace: place, perRung: 1 });
  expect(await ladder({ workspace: place, perRung: 1 })).toEqual(result);
  const query = 'SELECT stratum, removed_lines, held_out_tests, weight FROM problems ORDER BY 1';
  expect((await sql({ workspace: place, query })).rows.map(Object.values)).toEqual([
    ['1-function', 4, 0, null],
    ['2-small', 200, 125, null],
    ['4-package', 240, 300, null],
  ]);
  expect(await evaluate({ workspace: place, set: 'ladder', agent: 'oracle' })).toMatchObject({ solved: 3 });
  expect(await evaluate({ workspace: place, set: 'ladder', agent: 'noop' })).toMatchObject({
    graded: 3,
    solved: 0,
  });
});
