// Adaptive runs that replay a table of results, and the view item_quality.
import { beforeAll, expect, test } from 'vitest';
import { dryRun } from '../../src/import/answers/evaluate.js';
import {
  calibrate,
  compare,
  exportSet,
  importResults,
  rank,
  remove,
  type SweepOptions,
  type SweepResult,
  sql,
  status,
  sweep,
} from '../../src/index.js';
import { copyWorkspace } from '../support/fixtures.js';
import { newPath } from '../support/folders.js';
import { fileOf, outcomes, statsOf, workspaceOf } from '../support/studies.js';

/** Agent n solves the problems p0 to p(4n + 3). Only the three weakest solve p39, and nobody solves p36 to p38. */
const marksOf = (n: number): string => '1'.repeat(4 * n + 4).padEnd(39, '0') + Number(n < 3);
const AGENTS = Array.from({ length: 9 }, (_, n) => outcomes(`a${n}`, marksOf(n)));
const RUN = 'bench-replay:a6';
let workspace: string;
let first: SweepResult;

const rowsIn = async (place: string, query: string) => (await sql({ workspace: place, query })).rows;
const options = (place: string, more: Partial<SweepOptions>, rows = AGENTS[6]): SweepOptions => ({
  workspace: place,
  set: 'bench',
  agents: [`replay:${fileOf(rows)}`],
  ...more,
});
const copy = (): string => {
  const place = newPath();
  copyWorkspace(workspace, place);
  return place;
};

beforeAll(async () => {
  workspace = await workspaceOf(AGENTS.flat(), { set: 'bench' });
  first = await sweep(options(workspace, { adaptive: 10 }));
});

test('an adaptive run stores only the chosen outcomes, and has an estimate in place of a rate', async () => {
  const { estimate, runs } = first;
  expect(runs).toMatchObject([{ run: RUN, graded: 10, solve_rate: null, is_adaptive: true, estimate }]);
  expect(estimate?.low).toBeLessThanOrEqual(0.7);
  expect(estimate?.high).toBeGreaterThanOrEqual(0.7);
  expect((await status({ workspace })).runs).toMatchObject([{ planned: 10, solve_rate: null, estimate }]);
});

test('analyses and exports leave an adaptive run out, and say why', async () => {
  const { rows, notices } = await statsOf(workspace);
  expect(rows).toHaveLength(9);
  expect(notices).toContainEqual({
    kind: 'adaptive',
    message: expect.stringContaining(`${(100 * (first.estimate?.rate ?? 0)).toFixed(1)}%`),
  });
  await expect(compare({ workspace, a: 'a1', b: RUN })).rejects.toThrow(/no attempts to compare.*estimated/);
  await expect(
    exportSet({ workspace, set: 'bench', format: 'py-irt', out: newPath(), runs: [RUN] }),
  ).rejects.toThrow('biased');
});

test('item_quality flags the planted problems, and counts a replayed result once', async () => {
  const rows = await rowsIn(
    workspace,
    'SELECT flag, list(problem_id ORDER BY problem_id) AS ids, max(attempts) AS most, min(discrimination) AS least FROM item_quality GROUP BY flag ORDER BY flag',
  );
  expect(rows).toMatchObject([
    { flag: 'always_solved', ids: ['p0', 'p1', 'p2', 'p3'], least: null },
    { flag: 'inverted', ids: ['p39'] },
    { flag: 'never_solved', ids: ['p36', 'p37', 'p38'] },
    { flag: null, most: 9 },
  ]);
  expect(rows[3].least).toBeGreaterThan(0.3);
});

test('a file of patches, another kind of agent and wrong options are refused', async () => {
  const plan = (more: Partial<SweepOptions>) => dryRun(options(workspace, more));
  const patches = fileOf(
    '{"instance_id": "p1", "model_name_or_path": "m", "model_patch": "--- a/x"}',
    'preds.jsonl',
  );
  await expect(plan({ agents: [`replay:${patches}`] })).rejects.toThrow('no environment to grade them in');
  await expect(plan({ agents: ['oracle'] })).rejects.toThrow('--agent replay:FILE');
  await expect(plan({ adaptive: 0 })).rejects.toThrow('--adaptive must be a whole number');
  await expect(plan({ adaptive: 5, limit: 5 })).rejects.toThrow('only one of them');
});

const slow = { tags: ['slow'] };

test("the estimate does not use the agent's own results, and calibrate shows no raw rate", slow, async () => {
  const without = await workspaceOf(AGENTS.toSpliced(6, 1).flat(), { set: 'bench' });
  expect((await sweep(options(without, { adaptive: 10 }))).estimate).toEqual(first.estimate);
  const { abilities } = await calibrate({ workspace: without });
  expect(abilities.find(({ agent }) => agent === 'replay:a6')).toMatchObject({
    problems: 10,
    solve_rate: null,
  });
  expect((await rank({ workspace: without, all: true })).ranking).toHaveLength(8);
  await expect(statsOf(without, { where: `run = '${RUN}'` })).rejects.toThrow('estimated solve rate');
  const exported = await exportSet({ workspace: without, set: 'bench', format: 'py-irt', out: newPath() });
  expect(exported.attempts).toBe(320);
  // Once the agent's own results are imported, the replayed ones are copies.
  await importResults({ workspace: without, files: [fileOf(AGENTS[6])] });
  expect((await calibrate({ workspace: without })).attempts).toBe(360);
});

test('a run grows with N, becomes an ordinary run, and can be removed', slow, async () => {
  const place = copy();
  expect(await dryRun(options(place, { adaptive: 15 }))).toMatchObject([{ attempts: 15, to_make: 5 }]);
  const grown = await sweep(options(place, { adaptive: 15 }));
  expect((await sweep(options(place, { adaptive: 15, run: 'direct' }))).estimate).toEqual(grown.estimate);
  await expect(sweep(options(place, {}, outcomes('a6', marksOf(0))))).rejects.toThrow('another outcome');
  const whole = await sweep(options(place, {}));
  expect(whole.runs).toMatchObject([{ graded: 40, solve_rate: 0.7, is_adaptive: false, estimate: null }]);
  const { rows, notices } = await statsOf(place);
  expect([rows.length, notices.map(({ kind }) => kind)]).toEqual([9, ['adaptive', 'copies']]);
  await remove({ workspace: place, what: 'run', name: 'direct', yes: true });
  expect(await rowsIn(place, 'FROM stored.adaptive_runs')).toEqual([]);
});

test('each agent of a file gets a run, and errors and missing results are no failures', slow, async () => {
  const rows = [...outcomes('b', '1e10'), ...outcomes('c', marksOf(1))];
  const result = await sweep(options(copy(), { adaptive: 40 }, rows));
  expect(result.runs).toMatchObject([
    { errors: 1, solve_rate: 2 / 3, estimate: { rate: 2 / 3 }, notices: [{ kind: 'left_out' }] },
    { is_adaptive: false, estimate: { rate: 9 / 40, low: 9 / 40, high: 9 / 40 } },
  ]);
  expect(result).not.toHaveProperty('estimate');
});

test('item_quality is not misled when strong agents tried only hard problems', slow, async () => {
  // The strong agents have the lower raw rates, and only they solve p20.
  const rows = [0, 1, 2, 3].flatMap((n) => [
    ...outcomes(`weak${n}`, '1'.repeat(16).padEnd(21, '0')),
    ...outcomes(`strong${n}`, '1'.repeat(21).padEnd(60, '0')).slice(14),
  ]);
  const place = await workspaceOf([...rows, { agent: 'weak0', problem_id: 'rare', solved: '0' }]);
  expect(
    await rowsIn(
      place,
      "SELECT flag, discrimination FROM item_quality WHERE problem_id IN ('p20', 'rare') ORDER BY problem_id",
    ),
  ).toEqual([
    { flag: null, discrimination: expect.closeTo(1, 2) },
    { flag: null, discrimination: null },
  ]);
});
