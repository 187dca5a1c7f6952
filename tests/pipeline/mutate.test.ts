// Mutants, several corruptions at once, refills and held-out tests, all with real pytest.

import { beforeAll, expect, test } from 'vitest';
import { corrupt, evaluate, select, sql } from '../../src/index.js';
import { readBlob } from '../../src/store/blobs.js';
import { readRecord } from '../../src/store/records.js';
import { Workspace } from '../../src/store/workspace.js';
import { addWithPytest } from '../support/fixtures.js';
import { contentsOf, newPath } from '../support/folders.js';
import { GAUGE } from '../support/gauge.js';

const workspace = newPath();
const store = new Workspace(workspace);
const rows = async (query: string, place = workspace) => (await sql({ workspace: place, query })).rows;
const column = async (query: string, place = workspace) =>
  (await rows(query, place)).map((row) => Object.values(row)[0]);
const named = (...names: string[]) => `FROM functions WHERE qualname IN ('${names.join("', '")}')`;

async function expectChecksHold(set: string, problems: number): Promise<void> {
  expect(await evaluate({ workspace, set, agent: 'oracle', gradeRuns: 1 })).toMatchObject({
    graded: problems,
    solved: problems,
  });
  expect(await evaluate({ workspace, set, agent: 'noop', gradeRuns: 1 })).toMatchObject({
    graded: problems,
    solved: 0,
  });
}

beforeAll(async () => {
  await addWithPytest(workspace, GAUGE, 'gauge');
  await select({ workspace, set: 'all', sql: 'FROM functions' });
});

test('each function gets its subtlest mutant, and every rejection has a reason', async () => {
  expect(await corrupt({ workspace, set: 'all', method: 'mutate' })).toMatchObject({
    min_failing: 2,
    problems: 5,
    rejected: { not_covered: 2, too_few_failing: 1 },
  });
  expect(
    await rows('SELECT DISTINCT method, is_crash, in_traceback, failing_tests >= 2 AS enough FROM problems'),
  ).toEqual([{ method: 'mutate', is_crash: false, in_traceback: false, enough: true }]);
  const subtler = `FROM mutants m JOIN problems p USING (function_id)
    WHERE NOT (m.is_crash OR m.in_traceback) AND m.failing_tests BETWEEN 2 AND p.failing_tests - 1`;
  expect(await rows(subtler)).toEqual([]);
  expect(await column('SELECT bool_or(is_crash) AND bool_or(failing_tests = 0) FROM mutants')).toEqual([
    true,
  ]);
  expect(await column('SELECT bool_and(is_confirmed = is_kept) FROM candidates')).toEqual([true]);
  expect(await rows('yield')).toMatchObject([
    { tried: 8, problems: 5, yield: 0.625, rejected: '2 not_covered, 1 too_few_failing' },
  ]);
});

test('without the fast path, mutants are still told apart by their symptoms', {
  tags: ['slow'],
}, async () => {
  const place = newPath();
  await addWithPytest(place, GAUGE, 'gauge');
  const [first] = await column('SELECT min(qualname) FROM problems');
  await select({ workspace: place, set: 'one', sql: named(String(first)) });
  await corrupt({ workspace: place, set: 'one', method: 'mutate', maxMutants: 3, screen: false });
  const symptoms = 'SELECT mutator, line, is_crash, in_traceback FROM mutants ORDER BY ALL';
  const slow = await rows(symptoms, place);
  expect(slow.length).toBeGreaterThan(0);
  expect(await rows(symptoms)).toEqual(expect.arrayContaining(slow));
});

test('several at once lie within the distance, and each part fails a test by itself', {
  tags: ['slow'],
}, async () => {
  const result = await corrupt({ workspace, set: 'all', method: 'mutate', multi: 3, maxDistance: 2 });
  expect(result).toMatchObject({
    problems: 2,
    problems_in_set: 7,
    rejected: { no_partners: 4, not_covered: 2 },
  });
  const groups = `SELECT string_agg(x.qualname, ' ' ORDER BY x.qualname) AS parts, corruption_distance, relation
    FROM problems JOIN problem_parts x USING (problem_id) WHERE n_corruptions = 3 GROUP BY problem_id, 2, 3 ORDER BY 1`;
  expect(await rows(groups)).toEqual(
    ['bar clamp percent', 'bar percent report'].map((parts) => ({
      parts,
      corruption_distance: 2,
      relation: 'related',
    })),
  );

  // The lines of a combination that differ from the original are just those of its parts, which are problems too.
  const changedLines = (id: unknown): string[] =>
    readBlob(store, readRecord(store, 'candidate', String(id)).edits[0].content)
      .toString()
      .split('\n')
      .filter((line) => !String(GAUGE['gauge/bars.py']).includes(`    ${line}\n`) && line !== '');
  const pairs = await rows(`SELECT x.problem_id AS whole, list(p.problem_id) AS parts
    FROM problem_parts x JOIN problems p ON p.function_id = x.function_id AND p.n_corruptions = 1
    GROUP BY ALL HAVING count(*) = 3`);
  expect(pairs).toHaveLength(2);
  for (const { whole, parts } of pairs)
    expect(changedLines(whole).sort()).toEqual((parts as string[]).flatMap(changedLines).sort());
  const diffs = await rows(`SELECT x.diff AS in_combination, alone.diff AS alone
    FROM problems whole JOIN problem_parts x USING (problem_id)
    JOIN problems p ON p.function_id = x.function_id AND p.n_corruptions = 1
    JOIN problem_parts alone ON alone.problem_id = p.problem_id WHERE whole.n_corruptions = 3`);
  expect(diffs).toHaveLength(6);
  for (const { in_combination, alone } of diffs) {
    expect(alone).toMatch(/^diff --git a\/gauge\/bars.py .*\n- {2}/s);
    expect(in_combination).toBe(alone);
  }
  await expectChecksHold('all', 7);
});

test('the control pairs functions that no short path joins, and one failing test is enough for a part', async () => {
  await select({ workspace, set: 'apart', sql: named('report', 'plural') });
  expect(
    (await corrupt({ workspace, set: 'apart', multi: 2, unrelated: true, minFailing: 3 })).problems,
  ).toBe(1);
  expect(
    await rows("SELECT relation, corruption_distance, failing_tests FROM problems WHERE set_name = 'apart'"),
  ).toEqual([{ relation: 'unrelated', corruption_distance: null, failing_tests: 3 }]);
});

test('a group that the call graph allows and the tests do not is refused', async () => {
  await select({ workspace, set: 'lonely', sql: named('report', 'unused') });
  await expect(
    corrupt({ workspace, set: 'lonely', multi: 2, unrelated: true, minFailing: 2 }),
  ).rejects.toThrow(/--multi 2 cannot be filled.*each fail a test/);
  expect(await rows("FROM candidates WHERE set_name = 'lonely'")).toEqual([]);
});

test('features tell how far the failures are from the bug', async () => {
  await select({ workspace, set: 'removed', sql: named('clamp', 'bar', 'report') });
  await corrupt({ workspace, set: 'removed', minFailing: 2 });
  const features =
    await rows(`SELECT qualname, test_distance, functions_run, ochiai_rank, is_crash, patch_lines
    FROM problems WHERE set_name = 'removed' ORDER BY start_line`);
  expect(features.map(Object.values)).toEqual([
    ['clamp', 2, 4, 1.5, true, 6],
    ['bar', 1, 4, 1, true, 2],
    ['report', 1, 4, 1, false, 2],
  ]);
});

test('a rejected function gives its place to the next of its cell', async () => {
  const query = "SELECT *, path = 'gauge/names.py' AS is_name FROM functions WHERE qualname <> 'clamp'";
  await select({ workspace, set: 'cells', sql: query, stratify: ['is_name'], perBin: 2, seed: 1 });
  const result = await corrupt({ workspace, set: 'cells', minFailing: 2 });
  expect(result.cells).toMatchObject([
    { stratum: 'is_name false', selected: 2, tried: 2, problems: 2 },
    { stratum: 'is_name true', selected: 2, tried: 4, problems: 1 },
  ]);
  expect(await column("SELECT count(*) FROM candidates WHERE set_name = 'cells' AND is_refill")).toEqual([2]);
});

test('held-out test functions leave the files whole, and are still graded', async () => {
  await select({ workspace, set: 'quiet', sql: named('percent', 'initials') });
  const result = await corrupt({ workspace, set: 'quiet', minFailing: 2, holdOut: 0.5 });
  expect(result).toMatchObject({ problems: 1, rejected: { one_test_function: 1 } });
  const [id] = await column("SELECT problem_id FROM problems WHERE set_name = 'quiet'");
  const problem = readRecord(store, 'candidate', String(id));
  const functionsThatAre = (held: boolean) =>
    column(
      `SELECT DISTINCT regexp_extract(test_id, '::(test_\\w+)', 1) FROM problem_failures WHERE problem_id = '${id}' AND is_held_out = ${held}`,
    );
  const [hidden, shown] = [await functionsThatAre(true), await functionsThatAre(false)];
  expect([hidden.length, shown.length]).toEqual([2, 2]);
  const seen =
    readBlob(store, problem.shown_tests[0].content as string).toString() + JSON.stringify(problem.failures);
  for (const name of hidden) expect(seen).not.toContain(name);
  for (const name of shown) expect(seen).toContain(`def ${name}`);
  expect(await column("SELECT count(*) FROM functions WHERE qualname = 'percent'")).toEqual([1]);
  await expectChecksHold('quiet', 1);
});

test('another workspace with another number of jobs gets the same ids, and another seed does not', {
  tags: ['slow'],
}, async () => {
  const other = newPath();
  await addWithPytest(other, GAUGE, 'gauge');
  const idsIn = async (place: string, jobs: number, seed: number) => {
    await select({ workspace: place, set: 'same', sql: named('clamp', 'percent') });
    await corrupt({ workspace: place, set: 'same', method: 'mutate', multi: 2, holdOut: 0.3, jobs, seed });
    return column("SELECT problem_id FROM problems WHERE set_name = 'same' ORDER BY 1", place);
  };
  const ids = await idsIn(workspace, 2, 7);
  expect(ids).toHaveLength(1);
  expect(await idsIn(other, 1, 7)).toEqual(ids);
  expect(await idsIn(workspace, 2, 8)).not.toEqual(ids);
});

test.each([
  [{ multi: 5 }, /--multi 5 cannot be filled.*within 4 call-graph hops/],
  [{ multi: 3, maxDistance: 1 }, /within 1 call-graph hop of/],
  [{ multi: 6, unrelated: true }, /more than 4 call-graph hops from/],
  [{ multi: 0 }, /--multi must be a whole number/],
  [{ unrelated: true }, /Add --multi/],
  [{ holdOut: 1.5 }, /--hold-out must be/],
  [{ maxMutants: 3 }, /Add --method mutate/],
  [{ method: 'llm' as const }, /needs a model/],
  [{ model: 'openai:any' }, /Add --method llm/],
])('%j is refused, and nothing is stored', async (options, message) => {
  const before = contentsOf(store.path('records'));
  await expect(corrupt({ workspace, set: 'all', ...options })).rejects.toMatchObject({
    name: 'InputError',
    message: expect.stringMatching(message),
  });
  await rows('FROM sets');
  expect(contentsOf(store.path('records'))).toEqual(before);
});
