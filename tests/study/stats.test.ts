import { expect, test } from 'vitest';
import { simulate } from '../../scripts/bench/studies/simulated.js';
import { InputError, type StatsOptions, stats } from '../../src/index.js';
import { wilson } from '../../src/stats/wilson.js';
import { splitList } from '../../src/study/expressions.js';
import { newPath } from '../support/folders.js';
import { outcomes, statsOf, workspaceOf } from '../support/studies.js';

test('errors and flaky problems are shown, and counted by their policies', async () => {
  const workspace = await workspaceOf([
    ...outcomes('a', '1110e0', (at) => ({ is_flaky: at === 0 })),
    ...outcomes('b', '100000', () => ({ is_flaky: false })),
  ]);
  const counts = async (options: StatsOptions) =>
    (await statsOf(workspace, options)).rows.map(({ solved, counted, errors, flaky }) => [
      solved,
      counted,
      errors,
      flaky,
    ]);
  expect(await counts({})).toEqual([
    [3, 5, 1, 1],
    [1, 6, 0, 0],
  ]);
  expect(await counts({ errors: 'fail' })).toEqual([
    [3, 6, 1, 1],
    [1, 6, 0, 0],
  ]);
  expect(await counts({ flaky: 'exclude' })).toEqual([
    [2, 4, 1, 1],
    [0, 5, 0, 0],
  ]);
  expect(await counts({ outcome: 'NOT solved', where: "agent = 'b' -- a remark" })).toEqual([[5, 6, 0, 0]]);
  expect((await statsOf(workspace)).notices).toEqual([
    { kind: 'errors', message: expect.stringMatching(/^1 error left out/) },
    { kind: 'flaky', message: '1 flaky problem counted by the majority vote of repeated test runs.' },
  ]);
});

test('samples that only repeat one another do not narrow the interval', async () => {
  const once = outcomes('a', '11110000001111000000');
  const [row] = (await statsOf(await workspaceOf([...once, ...once, ...once]))).rows;
  expect(row).toMatchObject({
    counted: 60,
    problems: 20,
    rate: 0.4,
    low: expect.closeTo(wilson(0.4, 20).low, 9),
  });
});

test('bins keep ties together, and NULL apart', async () => {
  const values = [0, 0, 0, 0, 0.1, 0.2, 0.3, 0.4, null];
  const workspace = await workspaceOf(outcomes('a', '111101000', (at) => ({ harmonic: values[at] ?? null })));
  const bins = async (options: StatsOptions) =>
    (await statsOf(workspace, { by: ['harmonic'], ...options })).rows.map((row) => [
      row.harmonic,
      row.solved,
      row.problems,
    ]);
  expect(await bins({ bins: 4 })).toEqual([
    ['0', 4, 4],
    ['0.1 to 0.2', 1, 2],
    ['0.3 to 0.4', 0, 2],
    [null, 0, 1],
  ]);
  expect(await bins({ edges: [0.1, 0.3] })).toEqual([
    ['under 0.1', 4, 4],
    ['0.1 to under 0.3', 1, 2],
    ['0.3 or more', 0, 2],
    [null, 0, 1],
  ]);
});

test('a rate that cannot be had is null, with its reason', async () => {
  const repo = (at: number) => ({ repo: `r${at}` });
  const workspace = await workspaceOf([
    ...outcomes('all', '111111', repo),
    ...outcomes('errors', 'ee', repo),
    ...outcomes('few', '1010', repo),
    ...outcomes('none', '000000', repo),
  ]);
  expect((await statsOf(workspace)).rows).toMatchObject([
    {
      rate: 1,
      low: expect.closeTo(0.61, 2),
      clustered_low: null,
      reason: expect.stringMatching(/every outcome is the same/),
    },
    { rate: null, low: null, reason: 'there are no attempts to count' },
    { rate: 0.5, clustered_low: null, reason: expect.stringMatching(/too few repositories.*4/) },
    { rate: 0, high: expect.closeTo(0.39, 2), clustered_high: null },
  ]);
  expect((await statsOf(workspace, { where: "agent = 'few'", passAt: [1, 2] })).rows).toMatchObject([
    { k: 1, rate: 0.5 },
    { k: 2, rate: null, reason: 'no problem has 2 samples' },
  ]);
  expect((await statsOf(workspace, { by: ['all'], bySubmission: [1], pooled: true })).rows).toMatchObject([
    { rate: null, reason: expect.stringContaining('no submissions are recorded') },
  ]);
});

const simulated = workspaceOf([...simulate({ agents: ['a', 'b'], problems: 200, repos: 6 })]);

test.each<[StatsOptions, RegExp]>([
  [{ regress: ['1'] }, /1 is constant/],
  [{ regress: ['pagerank'] }, /pagerank is NULL for every attempt/],
  [{ regress: ['harmonic', '2 * harmonic'] }, /2 \* harmonic is a combination/],
  [{ regress: ['code_line_count'], outcome: 'code_line_count < 12' }, /perfect separation/],
  [
    { regress: ['harmonic', 'n_corruptions = 4'], outcome: 'solved AND n_corruptions < 4' },
    /perfect separation/,
  ],
  [{ regress: [], outcome: 'true' }, /everything or nothing/],
  [{ regress: [], outcome: 'false' }, /everything or nothing/],
  [{ regress: ['code_line_count'], where: "problem_id < 'p000008'" }, /needs at least 10 problems/],
])('the regression %j has no fit, and says why', async (options, reason) => {
  expect(await statsOf(await simulated, options)).toMatchObject({
    rows: [],
    fit: null,
    reason: expect.stringMatching(reason),
  });
});

test('a regression finds the simulated effects, and says what it left out', async () => {
  const regress = ['ln(code_line_count), n_corruptions, nullif(in_degree, 3)'];
  const { rows, notices } = await statsOf<'regression'>(await simulated, {
    regress,
    outcome: "solved AND agent = 'b'",
    where: "repo <> 'repo-0' AND repo <> 'repo-1'",
  });
  expect(rows.filter(({ kind }) => kind === 'feature').map(({ high }) => (high ?? 1) < 1)).toEqual([
    true,
    true,
    false,
  ]);
  expect(notices.map(({ message }) => message).join()).toMatch(
    /left out, because a feature is NULL.*everything or nothing: "a"/,
  );
  const byRepo = await statsOf<'regression'>(await simulated, { regress: ['repo'] });
  expect(byRepo.fit).toMatchObject({ clustered_by: 'problem' });
  const alone = await statsOf<'regression'>(await simulated, { regress: ["repo = 'repo-1'"] });
  expect(alone.rows.at(-1)).toMatchObject({ se: null, reason: expect.stringMatching(/one cluster/) });
});

test('a constant or NULL metric has no correlation and no curve, and a band follows its seed', async () => {
  const workspace = await simulated;
  const { rows } = await statsOf<'correlations'>(workspace, { correlate: ['1', 'pagerank'] });
  expect(rows.slice(-3).map(({ pearson, reason }) => reason ?? pearson)).toEqual([
    'one of the two columns is constant',
    'fewer than 3 problems have both values',
    1,
  ]);
  const curve = async (options: StatsOptions) =>
    (await statsOf<'curves'>(workspace, { curve: 'harmonic', ...options })).curves[0];
  expect(await curve({ outcome: 'harmonic > 0.01' })).toMatchObject({
    points: [],
    reason: expect.stringMatching(/separates/),
  });
  expect(await curve({ curve: 'pagerank' })).toMatchObject({
    points: [],
    reason: expect.stringMatching(/fewer than 10/),
  });
  expect(await curve({ seed: 1 })).toEqual(await curve({ seed: 1 }));
  expect(await curve({ seed: 1 })).not.toEqual(await curve({ seed: 2 }));
});

test.each<[StatsOptions, RegExp]>([
  [{ workspace: newPath() }, /no graded attempts yet/],
  [{ where: 'false' }, /No attempt matches --where/],
  [{ set: 'other' }, /No attempt matches --set/],
  [{ where: 'harmonic' }, /--where needs a condition/],
  [{ by: ['harmonik'] }, /--by cannot use "harmonik"[\s\S]*harmonic/],
  [{ by: ['ln(harmonic)'] }, /logarithm of zero/],
  [{ where: 'true)), count((1)) FROM results; SELECT ((1' }, /--where cannot use/],
  [{ outcome: 'solved_safely' }, /no graded attempts to count/],
  [{ curve: 'repo' }, /repo is text/],
  [{ passAt: [0] }, /whole number/],
  [{ passAt: [], regress: [] }, /different tables/],
  [{ regress: [], by: ['repo'] }, /does not apply/],
  [{ bins: 3 }, /numeric column/],
  [{ by: ['harmonic'], edges: [2, 1] }, /numbers in increasing order/],
])('%j is bad input', async (options, message) => {
  const error = await stats({ workspace: await simulated, ...options }).catch((thrown: unknown) => thrown);
  expect(error).toBeInstanceOf(InputError);
  expect(String(error)).toMatch(message);
});

test('a list is split only at its own commas', () => {
  expect(splitList(["a, round(b, 1), c = ',)'", '"d,e",a'])).toEqual([
    'a',
    'round(b, 1)',
    "c = ',)'",
    '"d,e"',
  ]);
});

test('solved by submission keeps every failure, and needs to know when each success came', async () => {
  const workspace = await workspaceOf(
    'agent,problem,solved,solved_at_submission,submissions\na,p,1,2,\na,q,0,,\nb,p,1,,2\nb,q,0,,3\n',
  );
  const { rows } = await statsOf(workspace, { bySubmission: [2] });
  expect(rows.map(({ rate }) => rate)).toEqual([0.5, null]);
});

test("an agent's default pass@k never rests on the few problems that have more samples", async () => {
  const workspace = await workspaceOf([
    ...outcomes('a', '1000'),
    ...outcomes('a', '1'),
    ...outcomes('b', '10'),
    ...outcomes('b', '00'),
  ]);
  const { rows } = await statsOf(workspace, { passAt: [] });
  expect(rows.map(({ agent, k, rate }) => [agent, k, rate])).toEqual([
    ['a', 1, 0.25],
    ['a', 2, null],
    ['b', 1, 0.25],
    ['b', 2, 0.5],
  ]);
  expect(rows[1].reason).toBe('fewer than half of the problems have 2 samples');
});
