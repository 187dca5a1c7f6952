// Reverts, dates and recall, with real git and real pytest.
import { beforeAll, expect, test } from 'vitest';
import { mismatchIn } from '../../src/corruptions/mismatch.js';
import { reverted } from '../../src/corruptions/reverted.js';
import { withIndex } from '../../src/db/read.js';
import { drawFigure, figureNamed } from '../../src/figures/draw.js';
import type { Drawing } from '../../src/figures/figure.js';
import { renderSvg } from '../../src/figures/render.js';
import { recalledShare } from '../../src/grading/recall.js';
import { shownSuite } from '../../src/grading/shown.js';
import { corrupt, evaluate, importFeatures, select, sql } from '../../src/index.js';
import { suiteWithoutCopies } from '../../src/jobs/pooled-suite.js';
import { currentRepos } from '../../src/repos/catalog.js';
import { treeOf } from '../../src/repos/snapshot.js';
import type { Problem } from '../../src/schema/subjects.js';
import { putBlob } from '../../src/store/blobs.js';
import { readRecord } from '../../src/store/records.js';
import { Workspace } from '../../src/store/workspace.js';
import { addWithPytest } from '../support/fixtures.js';
import { dedent, newPath } from '../support/folders.js';
import { commit } from '../support/git.js';
import { targetIn } from '../support/problems.js';
import { SANDBOX } from '../support/sandbox.js';

const OLD = dedent(`
  import math

  SEEN = []

  def _whole(value):
      return math.floor(value)

  def mean(values):
      """The mean."""
      return _whole(sum(values) / len(values))

  def clip(value):
      return max(value, 0)

  def note(value):
      SEEN.append(value)

  def same(value):
      return value
`);
const MEAN = `def mean(values):
    """The mean.

    .. versionchanged:: 2.0
        SECRET: it is not rounded.
    """
    total = sum(float(value) for value in values)
    count = max(len(values), 1)
    return round(total / count, 6)
`;
const BETWEEN = OLD.replace(/def mean.*?\n\n/s, `${MEAN}\n`);
const TODAY = `${MEAN}
def clip(value, most=9):
    return min(max(value, 0), most)

def note(value):
    return value

def same(value):
    return value
`;
const TESTS = `
  from calc import *

  def test_mean(): assert mean([1, 2]) == 1.5
  def test_empty(): assert mean([]) == 0
  def test_clip(): assert clip(12) == 9
  def test_most(): assert clip(5, most=3) == 3
  def test_rest(): assert note(1) == same(1)
`;

const workspace = newPath();
const store = new Workspace(workspace);
const rows = async (query: string) => (await sql({ workspace, query })).rows;

beforeAll(async () => {
  const folder = newPath('calc');
  commit(folder, { 'calc.py': OLD }, '2020-01-01');
  commit(folder, { 'calc.py': BETWEEN }, '2021-01-01');
  commit(
    folder,
    { 'calc.py': TODAY, 'test_calc.py': TESTS, 'CHANGES.md': '## 2.0\n- SECRET\n' },
    '2023-01-01',
  );
  await addWithPytest(workspace, {}, '', { sources: [folder] } as object);
  await select({ workspace, set: 'all', sql: 'FROM functions' });
});

test('a revert reads the history, restores what the old code needs, and hides the notes', async () => {
  expect(await rows('SELECT count(changed_on) AS n FROM set_members')).toEqual([{ n: 0 }]);
  expect(await corrupt({ workspace, set: 'all', method: 'revert', minFailing: 1 })).toMatchObject({
    problems: 2,
    rejected: { needs_removed_code: 1, no_previous_version: 1 },
  });
  await importFeatures({ workspace, sql: 'SELECT function_id, year(changed_on) AS born FROM functions' });
  const [clip, mean] = await rows(
    'SELECT problem_id, changed_on, born, failing_tests FROM problems ORDER BY qualname',
  );
  expect([clip, mean]).toMatchObject([
    { changed_on: '2023-01-01', born: 2023, failing_tests: 2 },
    { changed_on: '2021-01-01', born: 2021, failing_tests: 2 },
  ]);
  const problem = readRecord(store, 'candidate', String(mean.problem_id));
  const context = { workspace: store, sandbox: SANDBOX, signal: new AbortController().signal };
  const seen = (await suiteWithoutCopies(context, problem)).suite.tree.withEdits(problem.edits);
  expect(seen.files().filter((path) => seen.text(path).includes('SECRET'))).toEqual([]);
  expect(seen.text('calc.py')).toContain('    import math\n    def _whole(value):');

  for (const agent of ['oracle', 'noop'])
    await evaluate({ workspace, set: 'all', agent, mode: 'targeted', gradeRuns: 1 });
  expect(
    (await rows('SELECT solved, recalled, notes FROM results ORDER BY agent, qualname')).map(Object.values),
  ).toEqual([
    [false, null, null],
    [false, 0, null],
    [true, null, null],
    [true, 1, null],
  ]);
});

test('a document with held-out tests does not bring the notes back', async () => {
  const [{ problem_id }] = await rows('SELECT problem_id FROM problems');
  const content = putBlob(store, '# Calc\n\nIt adds.\n\n## Changelog\n\n- SECRET\n');
  const problem = {
    ...readRecord(store, 'candidate', problem_id),
    shown_tests: [{ path: 'README.md', content }],
  };
  const { suite } = await suiteWithoutCopies({ workspace: store, sandbox: SANDBOX }, problem);
  const readme = shownSuite(suite, problem).tree.text('README.md');
  expect([readme.includes('It adds.'), readme.includes('SECRET')]).toEqual([true, false]);
});

test('recall ignores layout, and leaves out the lines that the agent can see', async () => {
  const original = treeOf(store, currentRepos(store)[0]);
  const withCode = (code: string) => original.with('calc.py', Buffer.from(code));
  const shown = withCode(TODAY.replace(MEAN, ''));
  const problem = { id: 'one', edits: [{ path: 'calc.py' }] } as Problem;
  const answer = withCode(
    'def mean(values):\n  count = max(\n    len(values),  # why\n    1,\n  )\n  return 0\n',
  );
  expect(await recalledShare(problem, original, shown, answer)).toBe(1 / 3);
  const told = shown.with('README', Buffer.from('We use count=max(len(values),1).'));
  expect(await recalledShare(problem, original, told, answer)).toBeNull();
});

test.each([
  ['def f(a, b=1):\n    return 1\n', 'def f(a):\n\treturn 0\n', 'def f(a, b=1):\n\treturn 0\n'],
  [
    '@cache\ndef f(a=2): "Text."; return 1\n',
    'def f(a: Gone = 1): return 0\n',
    '@cache\ndef f(a: "Gone" = 1):\n    "Text."\n    return 0\n',
  ],
  ['@property\ndef f(a):\n    return 1\n', 'def f(a):\n    return 0\n', 'changed_signature'],
  ['def f(a):\n    return 1\n', 'def f(a):\n    print "a"\n', 'invalid'],
])('%j with the old version %j', async (today, code, wanted) => {
  const content = await reverted(Buffer.from(today), targetIn('a.py', 'f'), { code, needs: [], notes: [] });
  expect(content.toString()).toBe(wanted);
});

test.each([
  ['calc.py', "NameError: name 'x' is not defined", 'needs_removed_code'],
  ['calc.py', "AttributeError: 'Table' object has no attribute '_old'", 'needs_removed_code'],
  ['calc.py', "TypeError: f() got an unexpected keyword argument 'new'", 'changed_signature'],
  ['test_calc.py', "TypeError: f() got an unexpected keyword argument 'new'", undefined],
  ['calc.py', "AttributeError: 'NoneType' object has no attribute 'strip'", undefined],
])('in %s, %s gives %s', (path, error, wanted) => {
  const message = `test_calc.py:1: in test_a\n    g()\n${path}:2: in g\n    f()\n    ^^^\nE   ${error}`;
  expect(mismatchIn([{ test: 'a', message }], ['calc.py'])).toBe(wanted);
});

test('the figure draws each panel that has data', async () => {
  const draw = async (where: string, columns = 2) =>
    (await withIndex(store, (index) =>
      drawFigure(index, figureNamed('recall'), { where, columns }),
    )) as Drawing;
  const both = await renderSvg((await draw('true', 1)).spec);
  expect(both).toMatch(/lines reproduced.*Age in years on 2023-01-01/s);
  const { spec } = await draw("agent = 'oracle'");
  expect(spec).toMatchObject({
    data: {
      values: [
        { x: 0, rate: 1 },
        { x: 730 / 365.25, rate: 1 },
      ],
    },
  });
});

test('reverts combine, and hold out tests', { tags: ['slow'] }, async () => {
  await select({ workspace, set: 'pair', sql: "FROM functions WHERE qualname IN ('mean', 'clip')" });
  await corrupt({ workspace, set: 'pair', method: 'revert', multi: 2, unrelated: true, holdOut: 0.5 });
  expect(await rows("SELECT n_corruptions, changed_on FROM problems WHERE set_name = 'pair'")).toEqual([
    { n_corruptions: 2, changed_on: '2021-01-01' },
  ]);
  expect(await evaluate({ workspace, set: 'pair', agent: 'oracle' })).toMatchObject({ solved: 1 });
  expect(await evaluate({ workspace, set: 'pair', agent: 'noop' })).toMatchObject({ graded: 1, solved: 0 });
});
