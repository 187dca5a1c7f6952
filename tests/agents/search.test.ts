import { beforeAll, expect, test } from 'vitest';
import { rankSuspects } from '../../src/agents/search/suspects.js';
import { corrupt, select, sql, sweep } from '../../src/index.js';
import { addWithPytest } from '../support/fixtures.js';
import { newPath } from '../support/folders.js';

const workspace = newPath();
const rows = async (query: string) => (await sql({ workspace, query })).rows;

// Each function is so small that every mutant of it has an inverse.
const FILES = {
  'lib.py': `
    def gap(a, b):
        return a - b

    def is_small(n):
        return n < 10

    def is_near(a, b):
        return is_small(gap(a, b))
    `,
  'test_lib.py': `
    import lib, pytest

    @pytest.mark.parametrize("a, b, gap", [(7, 2, 5), (9, 5, 4), (3, 8, -5)])
    def test_gap(a, b, gap): assert lib.gap(a, b) == gap

    @pytest.mark.parametrize("n", [-30, 8, 9, 10, 11, 50])
    def test_is_small(n): assert lib.is_small(n) is (n in (-30, 8, 9))

    @pytest.mark.parametrize("a, near", [(12, True), (13, False)])
    def test_is_near(a, near): assert lib.is_near(a, 3) is near
    `,
};

beforeAll(async () => {
  await addWithPytest(workspace, FILES, 'lib');
  for (const set of ['bugs', 'pair', 'removed'])
    await select({ workspace, set, sql: "FROM functions WHERE qualname <> 'is_near'" });
});

test('it repairs mutants that it is not told of, and a smaller budget makes the first of the same tries', {
  tags: ['slow'],
}, async () => {
  await corrupt({ workspace, set: 'bugs', method: 'mutate' });
  await sweep({
    workspace,
    set: 'bugs',
    agents: ['search'],
    budgets: [{ testBudget: 1 }, { testBudget: 40 }],
    gradeRuns: 1,
  });
  const attempts = await rows(`
    SELECT qualname, mode, solved, right_function, submissions, solved_at_submission,
      (SELECT list(arguments ORDER BY call) FROM tool_calls c WHERE c.attempt_id = r.attempt_id) AS tries
    FROM results r ORDER BY qualname, test_budget`);
  expect(attempts).toHaveLength(4);
  for (const [short, long] of [attempts.slice(0, 2), attempts.slice(2)]) {
    const tries = long.tries as string[];
    expect(long).toMatchObject({
      mode: 'discovery',
      solved: true,
      right_function: true,
      submissions: tries.length,
      solved_at_submission: tries.length,
    });
    expect(JSON.parse(tries[0]).function).toBe(long.qualname);
    expect(short).toMatchObject({ solved: tries.length === 1, submissions: 1, tries: tries.slice(0, 1) });
  }
});

test('it keeps a partial repair, and so undoes two bugs', { tags: ['slow'] }, async () => {
  await corrupt({ workspace, set: 'pair', method: 'mutate', multi: 2 });
  const { runs } = await sweep({ workspace, set: 'pair', agents: ['search'], testBudget: 100, gradeRuns: 1 });
  expect(runs[0].graded).toBeGreaterThan(0);
  expect(runs[0].solved).toBe(runs[0].graded);
});

test('it cannot write a removed body, since it never sees the original', async () => {
  await corrupt({ workspace, set: 'removed', minFailing: 1 });
  const { runs } = await sweep({
    workspace,
    set: 'removed',
    agents: ['search'],
    testBudget: 40,
    gradeRuns: 1,
  });
  expect(runs).toMatchObject([{ graded: 2, solved: 0 }]);
});

test('a function that every failing test runs, and few others, is the first suspect', () => {
  const covered = (qualname: string, tests: number[], start_line: number) => ({
    path: 'a.py',
    qualname,
    ordinal: 0,
    start_line,
    end_line: start_line + 5,
    tests,
    at_import: false,
  });
  const functions = [
    covered('hub', [0, 1, 2, 3], 1),
    covered('half', [0], 11),
    covered('bug', [0, 1], 21),
    covered('far', [3], 31),
  ];
  const rank = (message: string) =>
    rankSuspects(functions, { failing: [0, 1], failures: [{ test: 't', message }], testCount: 4 }).map(
      ({ qualname }) => qualname,
    );
  expect(rank('')).toEqual(['bug', 'hub', 'half']);
  expect(rank('a.py:3: in hub')).toEqual(['hub', 'bug', 'half']);
});
