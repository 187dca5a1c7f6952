import { beforeAll, expect, test } from 'vitest';
import { add, corrupt, evaluate, screen, select, sql } from '../../src/index.js';
import { contentsOf, newFolder, newPath } from '../support/folders.js';
import { SHOP } from '../support/shop.js';

const workspace = newPath();
const shop = newFolder(SHOP, 'shop');
const untouched = contentsOf(shop);
const rows = async (query: string, place = workspace) => (await sql({ workspace: place, query })).rows;

beforeAll(async () => {
  const broken = newFolder({ 'lib.py': 'def f(): return 1\n' }, 'broken');
  await add({ workspace, sources: [shop] });
  await add({ workspace, sources: [broken], install: 'echo no compiler here >&2; exit 1' });
  await select({ workspace, set: 'all', sql: 'SELECT function_id FROM functions' });
});

test('corrupt keeps what fails enough tests, says why it rejects the rest, and outlives a failed install', async () => {
  const result = await corrupt({ workspace, set: 'all' });
  expect(result).toMatchObject({
    functions: 5,
    problems: 1,
    rejected: { too_few_failing: 2, not_covered: 1, repo_failed: 1 },
  });
  expect(result.failures).toEqual([
    {
      repo: 'broken',
      is_bad_input: true,
      message: expect.stringMatching(/no compiler here[\s\S]*--install/),
    },
  ]);
  expect(await rows('SELECT repo, outcome, passing_tests, failing_tests FROM baselines ORDER BY 1')).toEqual([
    { repo: 'broken', outcome: 'install_failed', passing_tests: null, failing_tests: null },
    { repo: 'shop', outcome: 'usable', passing_tests: 6, failing_tests: 1 },
  ]);
  expect(await rows('SELECT qualname, method, n_corruptions, failing_tests FROM problems')).toEqual([
    { qualname: 'discount', method: 'remove', n_corruptions: 1, failing_tests: 5 },
  ]);
  expect(contentsOf(shop)).toEqual(untouched);
});

test('screening fills the views, and shows that a src/ layout is imported from the work tree', async () => {
  const { repos } = await screen({ workspace, repos: ['shop'] });
  expect(repos).toMatchObject([
    { functions: 4, detected: 3, imported: ['src/shop/__init__.py', 'src/shop/prices.py'] },
  ]);
  const counts = await rows(
    "SELECT qualname, covering_tests, failing_tests, combined_out_degree FROM functions WHERE repo = 'shop' ORDER BY start_line",
  );
  expect(counts.map(Object.values)).toEqual([
    ['discount', 5, 5, 0],
    ['total', 2, 2, 1],
    ['label', 1, 1, 0],
    ['unused', 0, 0, 0],
  ]);
  expect(await rows('SELECT is_static, is_observed FROM calls')).toEqual([
    { is_static: true, is_observed: true },
  ]);
  expect(await rows('SELECT repo, recall, confirmed FROM static_recall')).toEqual([
    { repo: 'shop', recall: 1, confirmed: 1 },
  ]);
  expect(
    await rows(
      "SELECT test_id FROM removal_failures JOIN functions USING (function_id) WHERE qualname = 'label'",
    ),
  ).toEqual([{ test_id: 'tests/test_prices.py::test_label' }]);
});

test('the named queries on screened functions pick what they say', async () => {
  expect(await rows('untested')).toMatchObject([{ qualname: 'unused', covering_tests: 0 }]);
  // discount fails five tests and has a caller, but is too short.
  expect(await rows('default-filter')).toEqual([]);
});

test('the latest threshold decides, until a run rests on a problem', { tags: ['slow'] }, async () => {
  await select({ workspace, set: 'shop', sql: "FROM functions WHERE repo = 'shop'" });
  const kept = async (minFailing: number) => (await corrupt({ workspace, set: 'shop', minFailing })).problems;
  expect([await kept(1), await kept(2)]).toEqual([3, 2]);
  expect((await evaluate({ workspace, set: 'shop', agent: 'noop' })).planned).toBe(2);
  await expect(kept(5)).rejects.toThrow(/drop 1 problem.*run "shop-noop"/);
  expect(await rows("SELECT problems FROM sets WHERE set_name = 'shop'")).toEqual([{ problems: 2 }]);
});

test('another workspace gets the same problem ids, without the fast path too, and frozen scores do not move', {
  tags: ['slow'],
}, async () => {
  const other = newPath();
  await add({ workspace: other, sources: [newFolder(SHOP, 'shop')] });
  await select({ workspace: other, set: 'mine', sql: "FROM functions WHERE qualname = 'discount'" });
  await corrupt({ workspace: other, set: 'mine', screen: false });
  const query = "SELECT DISTINCT problem_id FROM problems WHERE qualname = 'discount'";
  await corrupt({ workspace, set: 'all' });
  expect(await rows(query, other)).toEqual(await rows(query));

  const scores =
    'SELECT p.difficulty AS frozen, f.difficulty AS now FROM problems p JOIN functions f USING (function_id)';
  const [before] = await rows(scores, other);
  await add({ workspace: other, sources: [newFolder({ 'tiny.py': 'def a(): pass\ndef b(): pass\n' })] });
  await select({ workspace: other, set: 'later', sql: 'FROM functions' });
  const [after] = await rows(scores, other);
  expect(after.frozen).toBe(before.frozen);
  expect(after.now).toBeGreaterThan(before.now as number);
});
