// `corrupt --test-strength`, with real pytest.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { withIndex } from '../../src/db/read.js';
import { clean, corrupt, evaluate, remove, select, sql } from '../../src/index.js';
import { samplesOf } from '../../src/pipeline/corrupt/test-strength.js';
import { listRecords, replaceRecord } from '../../src/store/records.js';
import { Workspace } from '../../src/store/workspace.js';
import { describe } from '../../src/study/expressions.js';
import { featureGroups } from '../../src/study/feature-groups.js';
import { startCluster, stopClusters, withRedis } from '../support/cluster.js';
import { addWithPytest, copyWorkspace } from '../support/fixtures.js';
import { newPath } from '../support/folders.js';
import { SANDBOX } from '../support/sandbox.js';

// Each comparison with 18 has five mutants: >, <=, ==, 17 and 19.
const FILES = {
  'ages.py': `
    def strict(age):
        return age >= 18


    def lax(age):
        return age >= 18


    def greeting():
        return "hello"


    def untested(age):
        return age >= 18
    `,
  'coins.py': `
    def checked(coin):
        if coin < 1:
            raise ValueError("the coin is too small")
        return coin
    `,
  'loops.py': `
    def countdown(n):
        while n > 0:
            n -= 1
        return n


    def numbers():
        return [10, 20, 30, 40, 50, 60, 70, 80, 90, 100, 110, 120]
    `,
  'test_all.py': `
    import pytest
    from ages import greeting, lax, strict
    from coins import checked
    from loops import countdown, numbers


    def test_strict():
        assert [strict(17), strict(18), strict(19)] == [False, True, True]


    def test_lax():
        assert lax(40)


    def test_greeting():
        assert greeting() == "hello"


    def test_wording():
        with pytest.raises(ValueError, match="the coin is too small"):
            checked(0)


    def test_coin():
        assert checked(5) == 5


    def test_countdown():
        assert countdown(3) == 0


    def test_numbers():
        assert sum(numbers()) == 780
    `,
};
const SLOW = { tags: ['slow'] };
const SHARES = [
  ['greeting', null, 0],
  ['lax', 0.4, 5],
  ['strict', 1, 5],
];

const unmeasured = newPath();
const copy = () => copyWorkspace(unmeasured, newPath());
const rows = async (workspace: string, query: string) =>
  (await sql({ workspace, query })).rows.map((row) => Object.values(row));
const strengths = (workspace: string, set: string, view = 'problems') =>
  rows(
    workspace,
    `SELECT qualname, test_strength, test_strength_mutants FROM ${view} WHERE set_name = '${set}' ORDER BY ALL`,
  );
const choose = (workspace: string, set: string, ...names: string[]) =>
  select({ workspace, set, sql: `FROM functions WHERE qualname IN ('${names.join("', '")}')` });
const stored = (workspace: string, kind: 'dataset' | 'candidate' | 'mutant_screening' | 'test_strength') =>
  listRecords(new Workspace(workspace), kind)
    .map(({ id }) => id)
    .sort();

beforeAll(async () => {
  await addWithPytest(unmeasured, FILES, 'ages');
  await choose(unmeasured, 'three', 'strict', 'lax', 'greeting');
  await corrupt({ workspace: unmeasured, set: 'three', minFailing: 1 });
});
afterAll(stopClusters);

test('a strict test kills every mutant and a lax test kills few, and measuring changes no problem', async () => {
  const workspace = copy();
  expect(await strengths(workspace, 'three')).toEqual(SHARES.map(([name]) => [name, null, null]));
  expect(await corrupt({ workspace, set: 'three', testStrength: true })).toMatchObject({
    problems_in_set: 3,
    test_strength: { measured: 2, without_mutants: 1, mean: 0.7 },
    failures: [],
  });
  expect(await strengths(workspace, 'three')).toEqual(SHARES);
  expect(
    await rows(workspace, 'SELECT new_text FROM strength_mutants WHERE NOT is_killed ORDER BY 1'),
  ).toEqual([['17'], ['19'], ['>']]);
  // These runs stopped at the first failure, so their counts of failing tests must not be shown.
  expect(await rows(workspace, 'FROM mutants')).toEqual([]);
  for (const kind of ['dataset', 'candidate'] as const)
    expect(stored(workspace, kind)).toEqual(stored(unmeasured, kind));

  const groups = await withIndex(new Workspace(workspace), async (index) =>
    featureGroups(await describe(index, 'problems'), undefined, '--features'),
  );
  expect(groups.find(({ name }) => name === 'strength')?.features).toMatchObject([{ name: 'test_strength' }]);
});

test.each([
  [1, 1, 20],
  [5, 5, 20],
  [30, 30, 3],
  [250, 100, 1],
])('of %i functions, %i give up to %i mutants each', (count, functions, size) => {
  const all = Array.from({ length: count }, (_, at) => ({
    function_id: `f${at}`,
    path: 'a.py',
    qualname: `f${at}`,
    ordinal: 0,
  }));
  const samples = samplesOf({ targets: all.slice(0, 1), dropped: all.slice(1) });
  expect(samples.map((sample) => sample.size)).toEqual(Array(functions).fill(size));
});

test('a set of problems is measured once, results show it, and removing takes it away', SLOW, async () => {
  const workspace = copy();
  await select({ workspace, set: 'picked', sql: 'FROM problems' });
  await expect(corrupt({ workspace, set: 'picked', method: 'mutate', testStrength: true })).rejects.toThrow(
    'give --test-strength without the flags that make problems',
  );
  await corrupt({ workspace, set: 'picked', testStrength: true });
  const tasks: unknown[] = [];
  await corrupt({ workspace, set: 'three', testStrength: true, onEvent: (event) => tasks.push(event) });
  expect(tasks).toEqual([]);
  await evaluate({ workspace, set: 'picked', agent: 'noop', gradeRuns: 1 });
  await clean({ workspace });
  expect(await strengths(workspace, 'picked', 'results')).toEqual(SHARES);
  await remove({ workspace, what: 'repo', name: 'ages', yes: true });
  expect([...stored(workspace, 'test_strength'), ...stored(workspace, 'mutant_screening')]).toEqual([]);
});

test(
  'an endless loop is a kill, a sample has 20 mutants, and an untested function lowers a region',
  SLOW,
  async () => {
    const workspace = copy();
    await choose(workspace, 'loops', 'countdown', 'numbers');
    await corrupt({ workspace, set: 'loops', minFailing: 1, testStrength: true });
    expect(await strengths(workspace, 'loops')).toEqual([
      ['countdown', 1, 7],
      ['numbers', 1, 20],
    ]);
    await choose(workspace, 'module', 'strict');
    await corrupt({ workspace, set: 'module', scope: 'module', minFailing: 1, testStrength: true });
    expect(await strengths(workspace, 'module')).toEqual([['strict', (5 + 2 + 0) / 15, 15]]);
  },
);

test('a test that is left out of the grade kills no mutant', SLOW, async () => {
  const workspace = copy();
  for (const [set, holdOut, share] of [
    ['shown', 0, 3 / 5],
    ['hidden', 1, 1 / 5],
  ] as const) {
    await choose(workspace, set, 'checked');
    await corrupt({ workspace, set, holdOut, minFailing: 1, testStrength: true });
    expect(await strengths(workspace, set)).toEqual([['checked', share, 5]]);
  }
});

test('the results of a search for mutants are reused', SLOW, async () => {
  const workspace = copy();
  await choose(workspace, 'lax', 'lax');
  await corrupt({ workspace, set: 'lax', method: 'mutate', minFailing: 1 });
  // The stored results are changed, so that we can tell them from the results of new runs.
  const store = new Workspace(workspace);
  for (const { id, ...record } of listRecords(store, 'mutant_screening')) {
    const mutants = record.mutants.map((mutant) => ({ ...mutant, failing_tests: 1 }));
    replaceRecord(store, 'mutant_screening', id, { ...record, mutants });
  }
  await corrupt({ workspace, set: 'lax', testStrength: true });
  expect(await strengths(workspace, 'lax')).toEqual([['lax', 1, 5]]);
  await corrupt({ workspace, set: 'lax', testStrength: true, screen: false });
  expect(await strengths(workspace, 'lax')).toEqual([['lax', 0.4, 5]]);
});

withRedis('a worker measures the same shares', SLOW, async () => {
  const workspace = copy();
  const cluster = await startCluster();
  const { folder } = await cluster.addWorker();
  const queue = { queue: cluster.url, store: cluster.store, sandbox: SANDBOX };
  await corrupt({ workspace, set: 'three', testStrength: true, ...queue });
  expect(await strengths(workspace, 'three')).toEqual(SHARES);
  expect(existsSync(join(folder, 'cache', 'studies'))).toBe(true);
  // The region's job is sent the screenings that are now stored.
  await corrupt({ workspace, set: 'three', scope: 'module', minFailing: 1, testStrength: true, ...queue });
  expect(await strengths(workspace, 'three')).toContainEqual(['greeting', 7 / 15, 15]);
});
