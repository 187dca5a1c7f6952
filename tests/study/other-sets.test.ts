// Results belong to problems: a set shows the attempts that other sets made on its problems.
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { corrupt, evaluate, exportSet, importResults, select, status } from '../../src/index.js';
import { rowsIn } from '../support/bundles.js';
import { newPath } from '../support/folders.js';
import { shopSet } from '../support/shop-set.js';
import { fileOf, outcomes, statsOf, workspaceOf } from '../support/studies.js';

const SLOW = { tags: ['slow'] };
const { workspace, rows, make } = shopSet();
const counts = async (options = {}) =>
  (await statsOf(workspace, { by: ['agent'], ...options })).rows.map(
    ({ solved, counted }) => `${solved}/${counted}`,
  );

async function importOn(set: string, agent: string, run = agent): Promise<void> {
  const made = await rows(
    `SELECT '${agent}' AS agent, problem_id, qualname = 'discount' AS solved FROM problems WHERE set_name = '${set}'`,
  );
  await importResults({ workspace, set, run, files: [fileOf(made as never)] });
}

beforeAll(async () => {
  await make();
  await importOn('both', 'a');
});

test('a set of attempted problems shows their results, and the workspace counts each once', async () => {
  const {
    rows: [row],
    notices,
  } = await statsOf(workspace, { set: 'one', weighted: true });
  expect(row).toMatchObject({ solved: 1, counted: 1 });
  expect(notices).toContainEqual({
    kind: 'other_sets',
    message: 'This includes 1 attempt on the same problems in "both".',
  });
  expect(await rows('SELECT set_name, count(*) AS n FROM results GROUP BY ALL')).toEqual([
    { set_name: 'both', n: 2 },
  ]);
});

test('an older set with results keeps its numbers, and a copy of a run adds nothing', SLOW, async () => {
  await importOn('one', 'b');
  expect([
    await counts({ set: 'one' }),
    await counts({ set: 'both' }),
    await counts({ pooled: true }),
  ]).toEqual([['1/1', '1/1'], ['1/2'], ['1/2', '1/1']]);
  await importOn('one', 'a', 'again');
  expect(await counts({ set: 'one' })).toEqual(['1/1', '1/1']);
});

test(
  'a run that the set shares is counted once, and its exported folder imports as it is',
  SLOW,
  async () => {
    await importOn('one', 'b');
    await evaluate({ workspace, set: 'both', agent: 'oracle', run: 'wide', gradeRuns: 1 });
    const where = "agent = 'oracle'";
    expect(await counts({ set: 'one', where })).toEqual(['1/1']);
    const [out, other] = [newPath('out'), newPath()];
    await exportSet({ workspace, set: 'one', format: 'samples', runs: ['wide', 'b'], out });
    await importResults({ workspace: other, files: [out] });
    expect(await rowsIn(other, 'SELECT run, solved FROM results ORDER BY 1')).toEqual([
      { run: 'b', solved: true },
      { run: 'wide', solved: true },
    ]);
    expect((await importResults({ workspace: other, files: [join(out, 'wide')] })).files).toMatchObject([
      { attempts: 1, added: 0 },
    ]);
    await evaluate({ workspace, set: 'one', agent: 'oracle', run: 'narrow', gradeRuns: 1 });
    expect(await counts({ set: 'one', where, by: ['run'] })).toEqual(['1/1']);
  },
);

test('a problem keeps the stratum of the set that the query names', SLOW, async () => {
  await importOn('one', 'b');
  await select({ workspace, set: 'grid', sql: 'FROM functions', stratify: ['qualname'] });
  await corrupt({ workspace, set: 'grid', minFailing: 2 });
  await select({ workspace, set: 'kept', sql: "SELECT problem_id FROM problems WHERE set_name = 'grid'" });
  const strataOf = (set: string) =>
    rows(
      `SELECT problem_id, stratum FROM problems WHERE set_name = '${set}' AND stratum IS NOT NULL ORDER BY 1`,
    );
  expect(await strataOf('kept')).toHaveLength(2);
  expect(await strataOf('kept')).toEqual(await strataOf('grid'));
  expect(await counts({ set: 'kept', where: "agent = 'b'", by: ['stratum'] })).toEqual(['1/1']);
});

test("status lists a set of imported results, and a file's split fills the column", async () => {
  const other = await workspaceOf(outcomes('a', '10', (at) => ({ split: at ? 'dev' : 'test' })));
  expect((await status({ workspace: other })).sets).toEqual([
    { set_name: 'results', holds: 'results', members: 2, problems: 2 },
  ]);
  expect(await rowsIn(other, 'SELECT split FROM results ORDER BY problem_id')).toEqual([
    { split: 'test' },
    { split: 'dev' },
  ]);
});
