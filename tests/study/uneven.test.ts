// A weak agent tried every function, and a strong one only the long ones.
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { calibrate, compare, importResults, plot, select, sql } from '../../src/index.js';
import { sampleToTarget } from '../../src/pipeline/select/target-rate.js';
import { correlations } from '../../src/stats/correlation.js';
import { netCorrelation } from '../../src/stats/net-correlation.js';
import { fitRidge } from '../../src/stats/ridge.js';
import { cli } from '../support/cli.js';
import { newPath } from '../support/folders.js';
import { fileOf, outcomes, statsOf, workspaceOf } from '../support/studies.js';

const tried = (agent: string, size: 'short' | 'long', tenths: number) =>
  Array.from({ length: 40 }, (_, at) => ({
    agent,
    problem_id: `${size}${at}`,
    solved: Number(at % 10 < tenths),
    code_line_count: size === 'short' ? 5 : 50,
    harmonic: Math.floor(at / 20),
  }));
const WEAK = [...tried('weak', 'short', 3), ...tried('weak', 'long', 1)];
const uneven = workspaceOf([...WEAK, ...tried('strong', 'long', 9)]);
const by = ['code_line_count'];
const kindsOf = ({ notices }: { notices: { kind: string }[] }) => notices.map(({ kind }) => kind);

test('a rate is given for each solver, and pooled only on request', async () => {
  const table = await statsOf(await uneven, { by });
  expect(table.rows.map((row) => [row.solver, row.code_line_count, row.rate])).toEqual([
    ['strong', 50, 0.9],
    ['weak', 5, 0.3],
    ['weak', 50, 0.1],
  ]);
  expect(kindsOf(table)).toEqual(['uneven']);
  expect((await statsOf(await uneven, { by, pooled: true })).rows.map(({ rate }) => rate)).toEqual([
    0.3, 0.5,
  ]);
});

test('even data is pooled, with no notice', async () => {
  const workspace = await workspaceOf([
    ...WEAK,
    ...tried('strong', 'long', 7),
    ...tried('strong', 'short', 9),
  ]);
  expect(await statsOf(workspace, { by })).toMatchObject({
    by,
    rows: [{ rate: 0.6 }, { rate: 0.4 }],
    notices: [],
  });
});

test('attempts that are left out can make data uneven, and --effects cannot pool it', async () => {
  const lost = tried('strong', 'short', 9).map((row) => ({ ...row, solved: 'error' }));
  const { rows } = await statsOf(await workspaceOf([...WEAK, ...tried('strong', 'long', 9), ...lost]), {
    by,
  });
  expect(rows.map(({ rate }) => rate)).toEqual([null, 0.9, 0.3, 0.1]);
  const twice = [...WEAK, ...tried('strong', 'long', 9)].flatMap((row) => [row, row]);
  const sampled = await statsOf(await workspaceOf([...twice, ...tried('strong', 'short', 9)]), {
    by,
    passAt: [2],
  });
  expect(sampled.rows.map(({ rate }) => rate)).toEqual([null, 0.9, 0.3, 0.1]);
  await expect(statsOf(await uneven, { regress: by, effects: 'set_name' })).rejects.toThrow(
    'would pool solvers',
  );
});

test('one agent on two sets is not pooled either', async () => {
  const workspace = await workspaceOf(tried('a', 'short', 3), { set: 'ours' });
  await importResults({ workspace, set: 'theirs', files: [fileOf(tried('a', 'long', 9))] });
  expect((await statsOf(workspace, { by: ['all'] })).rows).toMatchObject([
    { set_name: 'ours', rate: 0.3 },
    { set_name: 'theirs', rate: 0.9 },
  ]);
  const [, cell] = (await statsOf<'correlations'>(workspace, { correlate: by })).rows;
  expect(cell).toMatchObject({
    pearson: null,
    reason: expect.stringContaining('within each solver and set'),
  });
  expect((await statsOf<'regression'>(workspace, { regress: by })).fit).toBeNull();
});

test('a correlation is net of the solvers', async () => {
  const cellOf = async (pooled: boolean) =>
    (await statsOf<'correlations'>(await uneven, { correlate: by, pooled })).rows[1];
  expect((await cellOf(true)).pearson).toBeCloseTo(0.27, 2);
  const net = await cellOf(false);
  expect(net.pearson).toBeLessThan(-0.2);
  expect(net.spearman).toBeLessThan(-0.2);
});

test('where every group has every problem, the net correlation is the plain one', () => {
  const metric = [3, 1, 4, 1, 5, 9, null, 6];
  const marks = ['10010111', '11010010'].flatMap((own, group) =>
    [...own].map((mark, problem) => [group, problem, Number(mark)]),
  );
  const [group, problem, rate] = [0, 1, 2].map((at) => Float64Array.from(marks, (cell) => cell[at]));
  const plain = correlations([metric, [1, 0.5, 0, 1, 0, 0.5, 1, 0.5]])[0][1];
  for (const [name, value] of Object.entries(netCorrelation(metric, { group, problem, rate })))
    if (name !== 'reason') expect(value, name).toBeCloseTo(plain[name], 9);
});

test('a figure without room for series shows an even part, and its file says so', async () => {
  const out = newPath('heatmap.json');
  const { notices } = await plot({ workspace: await uneven, figure: 'heatmap', out });
  const { data, usermeta } = JSON.parse(readFileSync(out, 'utf8'));
  expect(data.values.map(({ column, value }) => `${column} ${value}`)).toEqual([
    '5 0.3',
    '5 0.3',
    '50 0.1',
    '50 0.1',
  ]);
  expect(usermeta.notices).toEqual(notices);
  expect(notices[0].message).toContain('Only "weak" on 80 problems');
});

test('notices reach every format', { tags: ['slow'] }, async () => {
  const workspace = await uneven;
  for (const format of ['table', 'markdown', 'latex', 'csv'])
    expect((await cli(workspace, 'stats', '--format', format)).stdout, format).toContain(
      'cover different problems',
    );
  for (const format of ['svg', 'png', 'pdf'] as const) {
    const { path } = await plot({ workspace, figure: 'agents', format });
    expect(readFileSync(path, 'latin1'), format).toContain('cover different problems');
  }
});

test('numbers of corruptions are not pooled over methods that lack some', async () => {
  const ofMethod = (method: string, count: number, marks: string) =>
    outcomes('a', marks, (at) => ({ problem_id: `${method}${count}-${at}`, method, n_corruptions: count }));
  const workspace = await workspaceOf([
    ...ofMethod('mutate', 1, '1000000000'),
    ...ofMethod('remove', 1, '1111111111'),
    ...ofMethod('remove', 2, '1111111100'),
  ]);
  const rates = (await statsOf(workspace, { by: ['n_corruptions'] })).rows.map(({ rate }) => rate);
  expect(rates).toEqual([0.1, 1, 0.8]);
  const { path } = await plot({ workspace, figure: 'corruptions', format: 'json' });
  expect(JSON.parse(readFileSync(path, 'utf8')).data.values.map(({ rate }) => rate)).toEqual(rates);
});

test('errors give a rate, and a difference, bounds', async () => {
  const workspace = await workspaceOf([...outcomes('a', '1eee'), ...outcomes('b', '1100')]);
  const table = await statsOf(workspace);
  expect(table.rows).toMatchObject([
    { rate: 1, lowest: 0.25, highest: 1 },
    { rate: 0.5, lowest: null, highest: null, flagged: null },
  ]);
  expect(table.notices[0].message).toContain('"a" has a rate of 25.0% to 100.0%');
  expect((await compare({ workspace, a: 'a', b: 'b' })).difference).toMatchObject({
    estimate: 0,
    lowest: -0.5,
    highest: 0.25,
  });
});

test('compare lists the settings that differ, and says what became of the samples', async () => {
  const side = (run: string, mode: string, test_budget: number, sample: number) =>
    outcomes('m', '1100', () => ({ run, mode, test_budget, sample }));
  const workspace = await workspaceOf([
    ...side('a', 'discovery', 1, 0),
    ...side('b', 'targeted', 8, 0),
    ...side('b', 'targeted', 8, 1),
  ]);
  const result = await compare({ workspace, a: 'a', b: 'b' });
  expect(result.settings).toEqual([
    { setting: 'mode', a: 'discovery', b: 'targeted' },
    { setting: 'test_budget', a: '1', b: '8' },
  ]);
  expect(result.notices).toMatchObject([
    { kind: 'settings' },
    { kind: 'samples', message: expect.stringContaining('leaves out 4 attempts') },
  ]);
});

test('imported runs under one name are one solver, unless their results differ', async () => {
  const solversOf = async (tenths: number) => {
    const workspace = await workspaceOf(tried('m', 'long', 1), { run: 'x' });
    await importResults({ workspace, run: 'y', files: [fileOf(tried('m', 'long', tenths))] });
    return (await statsOf(workspace, { by: ['solver'] })).rows.map(({ solver }) => solver);
  };
  expect([await solversOf(2), await solversOf(9)]).toEqual([['m'], ['m (run x)', 'm (run y)']]);
});

test('a problem without a difficulty is in no bin of it', async () => {
  const { rows } = await sql({ workspace: await uneven, query: 'solve-rate-by-difficulty' });
  expect(rows.map(({ difficulty_from }) => difficulty_from)).toEqual([null, null]);
});

/** Four problems for each function. Its size is unrelated to its outcome, and its name gives the outcome away. */
const twins = (agent: string) =>
  Array.from({ length: 120 }, (_, at) => ({
    agent,
    problem_id: `p${at}`,
    qualname: `f${at >> 2}`,
    solved: (at >> 2) % 2,
    code_line_count: 1 + ((at >> 3) % 5),
    repo: 'one',
  }));

test('problems of one function are held out together', async () => {
  const { validation } = await calibrate({
    workspace: await workspaceOf(twins('a')),
    features: ['qualname'],
  });
  expect(validation[0].model?.auc).toBe(0.5);
});

test('a group that is left out has no part in its own prediction', () => {
  const x = Float64Array.from([-3, -2, -1, 1, 2, 3]);
  const { penalty, leftOut } = fitRidge([x], [-2, -3, -1, 2, 1, 3], [[0, 1, 2]]);
  expect(leftOut[0]).toBeCloseTo((-3 * (2 + 2 + 9)) / (14 + penalty), 9);
});

test('a problem without features gets no prediction, and a fitted difficulty explains nothing', async () => {
  const workspace = await workspaceOf(twins('a'));
  await importResults({
    workspace,
    set: 'bare',
    files: [fileOf(outcomes('b', '1010101010', (at) => ({ problem_id: `q${at}`, repo: 'two' })))],
  });
  expect((await calibrate({ workspace })).predicted.problems).toBe(120);
  const query =
    "SELECT count(predicted_difficulty) + count(held_out_difficulty) AS n FROM problem_difficulty WHERE repo = 'two'";
  expect((await sql({ workspace, query })).rows).toEqual([{ n: 0 }]);
  await expect(statsOf(workspace, { regress: ['2 * rasch_difficulty'] })).rejects.toThrow(
    /fitted to these attempts/,
  );
  await importResults({ workspace, files: [fileOf(twins('new'))] });
  expect((await statsOf(workspace, { by: ['rasch_difficulty'], where: "agent = 'new'" })).rows).toHaveLength(
    2,
  );
});

test('a target is never met by a calibration of another outcome, or of a part of the attempts', async () => {
  const workspace = await workspaceOf(twins('a'));
  const pool = { holds: 'problems' as const, ids: twins('a').map(({ problem_id }) => problem_id) };
  const aim = () => sampleToTarget(pool, { workspace, targetSolveRate: 0.5, for: 'a', count: 20 });
  await calibrate({ workspace, where: 'code_line_count > 1' });
  await expect(aim()).rejects.toThrow(/made with --where/);
  await calibrate({ workspace });
  const { target } = await aim();
  await calibrate({ workspace, outcome: 'solved AND code_line_count > 3' });
  expect((await aim()).target).toEqual(target);
});

test('the library refuses an option that it does not have', async () => {
  const options = { workspace: newPath(), set: 's', sql: 'FROM functions', per_bin: 3 };
  await expect(select(options)).rejects.toThrow('select() has no option "per_bin". Write perBin.');
});
