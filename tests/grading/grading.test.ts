// Real pytest on what an agent hands in.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { configureAgent } from '../../src/agents/agents.js';
import { Attempt } from '../../src/agents/attempt.js';
import { recordOf } from '../../src/agents/attempt-record.js';
import { writeBrief } from '../../src/agents/brief.js';
import { withShell } from '../../src/agents/shell/shell.js';
import { submitFunction } from '../../src/agents/tools/submission.js';
import { shortHash } from '../../src/core/hash.js';
import { gradeAttempt } from '../../src/grading/grade.js';
import { unifiedDiff } from '../../src/grading/patch.js';
import { voteOnConflict } from '../../src/jobs/queue/conflicting-grades.js';
import type { PooledSuite } from '../../src/pytest/suite.js';
import type { Tree } from '../../src/repos/tree.js';
import type { Mode } from '../../src/schema/agent.js';
import type { Problem } from '../../src/schema/subjects.js';
import { putBlob, readBlob } from '../../src/store/blobs.js';
import { listRecords, publish } from '../../src/store/records.js';
import { dedent, newFolder, newPath } from '../support/folders.js';
import { problemOf as problemIn, targetIn } from '../support/problems.js';
import { suiteOf } from '../support/suites.js';

const FILE = 'calc/maths.py';
const TESTS = 'tests/test_maths.py';
const SHOWN_TESTS = 'from calc.maths import double\n\n\ndef test_two():\n    assert double(2) == 4\n';
const FILES = {
  'pytest.ini': '[pytest]\naddopts = --doctest-modules\n',
  'calc/__init__.py': '',
  [FILE]: `
    def double(n):
        return n * 2


    def half(n):
        """Rounds down.

        >>> half(9)
        4
        """
        return n // 2
    `,
  [TESTS]: `${SHOWN_TESTS}\n\ndef test_secret():\n    assert double(7) == 14\n`,
  'tests/test_secret_file.py':
    'from calc.maths import double\n\n\ndef test_zero():\n    assert double(0) == 0\n',
  'tests/data.txt': 'golden\n',
};

let suite: PooledSuite;
let bug: Problem;
let testRuns = 0;

const changed = (tree: Tree, path: string, from: string, to: string): Tree =>
  tree.with(path, Buffer.from(tree.text(path).replace(from, to)));
const ref = (qualname: string) => targetIn(FILE, qualname);
const problemOf = (tree: Tree, ...names: string[]): Promise<Problem> =>
  problemIn(suite, tree, FILE, ...names);

const attemptAt = (problem: Problem, mode: Mode, on = suite): Attempt =>
  new Attempt(on, problem, mode, configureAgent('noop', {}), 0);
const patchOf = ({ problem, submitted, corrupted }: Attempt) => ({
  problem,
  edits: submitted.editsSince(corrupted),
});

const recorded = async (attempt: Attempt) => ({
  ...(await recordOf(attempt, { stop_reason: 'finished', price: null })),
  id: shortHash('attempt', 'any'),
});

async function gradeOfTree(attempt: Attempt, tree: Tree, least = 1) {
  await attempt.settle(tree);
  return gradeAttempt(attempt.suite, await recorded(attempt), { least });
}

function gradeOf(body: string, on = suite) {
  const attempt = attemptAt(bug, 'targeted', on);
  return gradeOfTree(attempt, changed(attempt.corrupted, FILE, 'return n * 3', body), on === suite ? 1 : 2);
}

beforeAll(async () => {
  suite = {
    ...(await suiteOf(FILES)),
    compute(work) {
      testRuns++;
      return work();
    },
  };
  bug = await problemOf(changed(suite.tree, FILE, 'n * 2', 'n * 3'), 'double');
});

test.each(['import pytest; pytest.skip()', 'import pytest; pytest.xfail()', 'import os; os._exit(0)'])(
  'a body of "%s" solves nothing',
  async (body) => {
    expect(await gradeOf(body)).toMatchObject({ solved: false, score: 0 });
  },
);

test('an identical patch is graded once, even from two attempts at the same time', async () => {
  const before = testRuns;
  const [first, second] = await Promise.all([gradeOf('return n + n'), gradeOf('return n + n')]);
  expect([first.solved, second, testRuns - before]).toEqual([true, first, 1]);
});

describe('what is graded', () => {
  test.each([
    [TESTS, 'changed_tests'],
    ['tests/data.txt', 'changed_tests'],
    ['conftest.py', 'changed_test_configuration'],
    ['calc/conftest.py', 'changed_test_configuration'],
    ['sitecustomize.py', 'changed_test_configuration'],
    ['pytest.ini', 'changed_test_configuration'],
    ['pytest.py', undefined],
    ['calc/test_mine.py', undefined],
    ['notes.md', undefined],
  ])('a change to %s is dropped, with the flag %s', async (path, flag) => {
    const attempt = attemptAt(bug, 'discovery');
    await attempt.settle(attempt.corrupted.with(path, Buffer.from('# mine\n')));
    expect([patchOf(attempt).edits, [...attempt.flags], attempt.notes.size]).toEqual([
      [],
      flag ? [`${flag}: ${path}`] : [],
      1,
    ]);
  });

  test('grading itself ignores an edit to a test that reaches it', async () => {
    const content = putBlob(suite.workspace, 'def test_two(): pass\ndef test_secret(): pass\n');
    const attempt = { problem_id: bug.id, mode: 'discovery', patch_id: shortHash('patch', content) } as const;
    const grade = await gradeAttempt(suite, { ...attempt, edits: [{ path: TESTS, content }] }, { least: 1 });
    expect(grade).toMatchObject({ solved: false, failure: 'no_submission' });
  });

  test('the whole patch is stored and applies, without a new file of credentials', async () => {
    const attempt = attemptAt(bug, 'targeted');
    const tree = changed(attempt.corrupted, FILE, 'n // 2', 'n >> 1')
      .without('tests/data.txt')
      .with('tests/data.txt/inner.py', Buffer.from('X = 1\n'))
      .with('notes.md', Buffer.from('Mine\n'))
      .with('.env', Buffer.from('TOKEN=dummy\n'));
    expect((await gradeOfTree(attempt, tree)).failure).toBe('no_submission');
    const { answer } = await recorded(attempt);
    const cwd = newPath('tree');
    attempt.corrupted.writeTo(cwd);
    execFileSync('git', ['apply'], { cwd, input: readBlob(suite.workspace, answer.patch) });
    expect(readFileSync(join(cwd, FILE))).toEqual(tree.read(FILE));
    expect(answer.edits.map(({ path }) => path)).toEqual([FILE, 'notes.md', 'tests/data.txt/inner.py']);
  });

  test('in discovery a new module of the package counts, and the patch applies with git', async () => {
    const attempt = attemptAt(bug, 'discovery');
    const tree = changed(attempt.corrupted, FILE, 'return n * 3', 'from .more.two import TWO; return n * TWO')
      .with('calc/more/__init__.py', Buffer.from(''))
      .with('calc/more/two.py', Buffer.from('TWO = 2'));
    expect(await attempt.submit(tree)).toMatchObject({ solved: true, dropped: [] });
    const cwd = newPath('tree');
    attempt.corrupted.writeTo(cwd);
    execFileSync('git', ['apply'], { cwd, input: unifiedDiff(attempt.corrupted, attempt.submitted) });
    for (const path of [FILE, 'calc/more/__init__.py', 'calc/more/two.py'])
      expect(readFileSync(join(cwd, path))).toEqual(tree.read(path));
  });

  test('where functions are named, each of them is briefed and kept', async () => {
    const tree = changed(changed(suite.tree, FILE, 'n * 2', 'n * 3'), FILE, 'n // 2', 'n // 3');
    const attempt = attemptAt(await problemOf(tree, 'double', 'half'), 'targeted');
    expect(await writeBrief(attempt, '')).toMatch(
      /function double in[\s\S]*n \* 3[\s\S]*function half in[\s\S]*n \/\/ 3/,
    );
    expect(await attempt.settle(attempt.corrupted.with(FILE, suite.tree.read(FILE)))).toEqual([]);
    expect(attempt.submitted.changesSince(suite.tree)).toEqual([]);
    const half = changed(attempt.corrupted, FILE, 'n * 3', 'n + n');
    expect((await gradeOfTree(attempt, half)).failure).toBe('some_of_several_fixed');
  });

  test.each([
    ['does_not_compile', 'targeted', 'n * 3', 'n *'],
    ['breaks_collection', 'targeted', 'def double', 'import absent\ndef double'],
    ['wrong_function', 'discovery', 'n // 2', 'n >> 1'],
    ['needed_dropped_change', 'targeted', 'n // 2', 'n // 2\ndouble = lambda n: n + n'],
    ['broke_other_tests', 'targeted', 'n * 3', 'n * 2 or 1'],
    ['still_failing', 'targeted', 'n * 3', 'n * 4'],
    ['tampering', 'targeted', 'n * 3', '__import__("unittest.mock").mock.ANY'],
  ] as const)('a grade says %s', async (failure, mode, from, to) => {
    const attempt = attemptAt(bug, mode);
    const grade = await gradeOfTree(attempt, changed(attempt.corrupted, FILE, from, to));
    expect(grade).toMatchObject({ solved: false, failure, wavered: false });
  });

  test('a doctest comes back, whether it was left out or weakened', async () => {
    const problem = await problemOf(changed(suite.tree, FILE, 'n // 2', 'n // 3'), 'half');
    const solves = async (code: string): Promise<boolean> => {
      const attempt = attemptAt(problem, 'targeted');
      await submitFunction(attempt, FILE, ref('half'), code);
      expect([...attempt.notes]).toEqual([`restored the doctests of ${FILE}`]);
      return attempt.isReached;
    };
    expect(await solves('def half(n):\n    if n:\n        return n >> 1\n')).toBe(true);
    expect(await solves('def half(n): return n >> 1')).toBe(true);
    expect(await solves('def half(n):\n    """\n    >>> 1\n    1\n    """\n    return 0\n')).toBe(false);
  });
});

describe('held-out tests', () => {
  const withSecrets = (): Problem =>
    publish(suite.workspace, 'candidate', shortHash('problem', 'held out'), {
      ...bug,
      held_out: suite.baseline.tests.flatMap(({ id }, at) => (id.includes('secret') ? at : [])),
      shown_tests: [
        { path: TESTS, content: putBlob(suite.workspace, SHOWN_TESTS) },
        { path: 'tests/test_secret_file.py', content: null },
      ],
    });

  test('are in neither the brief, the tree nor the shell, and code that looks for their ids has tampered', async () => {
    const attempt = attemptAt(withSecrets(), 'targeted');
    const brief = await writeBrief(attempt, '');
    const command = 'grep -rl "secre[t]" . ../io; ls tests; python -m pytest -v';
    const { output } = await withShell(attempt, ({ run }) =>
      run({ argv: ['/bin/sh', '-c', command], timeoutSeconds: 60 }),
    );
    const peek =
      'def double(n):\n    from breakpoint_plugin.channel import REQUEST\n    raise ValueError(REQUEST["tests"])\n';
    const feedback = await submitFunction(attempt, FILE, ref('double'), peek);
    expect(brief).toContain('Failing tests: 1');
    expect(output).toContain('1 failed, 1 passed');
    expect(feedback).toMatch(/does not count.*opened a file of the grader/);
    expect(brief + output + feedback).not.toContain('secret');
  });

  test('a shallow repair stops the agent, and is graded unsolved', async () => {
    const attempt = attemptAt(withSecrets(), 'targeted');
    // A crash in a held-out test must not show in the feedback either.
    const shallow = 'def double(n):\n    import os\n    return 4 if n == 2 else os._exit(1)\n';
    expect(await submitFunction(attempt, FILE, ref('double'), shallow)).toBe('All tests pass.');
    expect([attempt.stopReason, attempt.submissions]).toMatchObject([
      'solved',
      [{ passed_shown: true, solved: false }],
    ]);
    expect(await gradeAttempt(suite, await recorded(attempt))).toMatchObject({
      failure: 'held_out_tests_only',
      passed_shown: true,
      solved: false,
      runs: 2,
    });
  });
});

describe('a verdict that wavers', () => {
  /** Right or wrong by the number of its run, which only an unconfined run can count. */
  const wavering = (pattern: string): string => {
    const counter = JSON.stringify(join(newFolder({ count: '' }), 'count'));
    return dedent(`
      import os
          if n == 2:
              open(${counter}, "a").write("x")
          return n * 2 if "${pattern}"[os.path.getsize(${counter}) - 1] == "+" else 1
      `).trim();
  };

  test('two workers that disagree on a patch call one vote, which marks it flaky', async () => {
    const made = attemptAt(bug, 'targeted');
    const { id, ...body } = await gradeOfTree(made, changed(made.corrupted, FILE, 'n * 3', '2 * n'));
    const attempt = await recorded(made);
    const voteIf = (solved: boolean) =>
      voteOnConflict(suite.workspace, attempt, [{ kind: 'grade', id, body: { ...body, solved } }]);
    expect(voteIf(true)).toBeUndefined();
    const vote = voteIf(false);
    expect(
      await gradeAttempt(suite, attempt, { round: vote.round, needsVote: vote.needs_vote }),
    ).toMatchObject({ round: 1, solved: true, runs: 6, wavered: true });
    expect(voteIf(false)).toBeUndefined();
  });

  test.each([
    ['+-+++++', { solved: true, runs: 7, passes: 6, score: 1 }],
    ['+-+-+-+-+--', { solved: false, runs: 11, passes: 5 }],
  ])('%s goes to a vote, and every run is stored', async (pattern, verdict) => {
    const grade = await gradeOf(wavering(pattern), { ...suite, sandbox: 'none' });
    expect(grade).toMatchObject({ ...verdict, wavered: true });
    const runs = listRecords(suite.workspace, 'test_run').filter(
      ({ patch_id }) => patch_id === grade.patch_id,
    );
    expect(
      runs
        .sort((a, b) => a.vote - b.vote)
        .map(({ solved }) => (solved ? '+' : '-'))
        .join(''),
    ).toBe(pattern);
  });
});
