import { expect, test } from 'vitest';
import { compare, rank } from '../../src/index.js';
import { cli } from '../support/cli.js';
import { outcomes, workspaceOf } from '../support/studies.js';

const sized = (cost: number | null) => (at: number) => ({
  code_line_count: at + 1,
  cost: at === 0 ? cost : 1,
});
const shared = workspaceOf([
  ...outcomes('weak', '111100000000e', sized(1)),
  ...outcomes('strong', '1111111111101', sized(null)),
  ...outcomes('twin', '111010000000', sized(1)),
  ...outcomes('short', '000000000', sized(1)),
  ...outcomes('apart', '1', () => ({ problem_id: 'other', code_line_count: 1, cost: 1 })),
]);

test('the verdict has a direction, needs 10 pairs, and never says equivalent', async () => {
  const workspace = await shared;
  const gain = await compare({ workspace, a: 'weak', b: 'strong' });
  expect(gain).toMatchObject({
    pairs: 12,
    only_a: 0,
    only_b: 7,
    p: expect.closeTo(2 / 2 ** 7, 12),
    verdict: 'significant improvement',
    a: { solved: 4, errors: 1, cost_per_solve: 3 },
    b: { solved: 11, unshared: 1, cost: null, cost_per_solve: null },
    output_token_inflation: null,
  });
  expect(gain.gains).toMatchObject([
    { metric: 'code_line_count', problems: 'solved', median_a: 2.5, median_b: 6 },
    { problems: 'solved_alone', p: null, cohens_d: null, reason: 'one side has fewer than 2 values' },
  ]);
  expect(await compare({ workspace, a: 'weak', b: 'twin' })).toMatchObject({
    p: 1,
    verdict: 'no significant difference',
    pairs_needed: null,
  });
  expect(await compare({ workspace, a: 'short', b: 'strong' })).toMatchObject({
    pairs: 9,
    only_b: 9,
    verdict: 'insufficient evidence',
    a: { cost_per_solve: null },
  });
  expect(await compare({ workspace, a: 'weak', b: 'strong', errors: 'fail' })).toMatchObject({
    pairs: 13,
    only_b: 8,
  });
});

test('--fail-on-regression exits 1 for a regression only, and still prints', { tags: ['slow'] }, async () => {
  const workspace = await shared;
  const worse = await cli(workspace, 'compare', 'strong', 'weak', '--fail-on-regression', '--json');
  expect([worse.code, JSON.parse(worse.stdout).verdict]).toEqual([1, 'significant regression']);
  expect(worse.stderr).toMatch(/weak solves fewer than strong/);
  expect((await cli(workspace, 'compare', 'weak', 'strong', '--fail-on-regression')).code).toBe(0);
  expect((await cli(workspace, 'compare', 'strong', 'weak')).code).toBe(0);
});

test('sides that cannot be paired are refused', async () => {
  const workspace = await shared;
  await expect(compare({ workspace, a: 'weak', b: 'stro' })).rejects.toThrow(
    /no run or agent named "stro". Use one of: "strong"/,
  );
  await expect(compare({ workspace, a: 'weak', b: 'weak' })).rejects.toThrow(/Both sides/);
  await expect(compare({ workspace, a: 'weak', b: 'apart' })).rejects.toThrow(/share no graded problem/);
});

test('samples are paired in equal numbers, within a mode, and one configuration at a time', async () => {
  const inMode = (agent: string, marks: string, mode: string, test_budget = 4) =>
    outcomes(agent, marks, () => ({ mode, test_budget }));
  const workspace = await workspaceOf([
    ...inMode('a', '11', 'targeted'),
    ...inMode('a', '00', 'discovery'),
    ...inMode('b', '10', 'discovery'),
    ...inMode('b', '11', 'discovery'),
    ...inMode('c', '11', 'discovery', 1),
    ...inMode('c', '11', 'discovery', 2),
  ]);
  expect(await compare({ workspace, a: 'a', b: 'b' })).toMatchObject({
    a: { attempts: 2, solved: 0 },
    b: { attempts: 2, solved: 1 },
  });
  expect(await compare({ workspace, a: 'a (targeted)', b: 'a (discovery)' })).toMatchObject({
    pairs: 2,
    only_a: 2,
  });
  await expect(compare({ workspace, a: 'b', b: 'c' })).rejects.toThrow(
    /several configurations: "c \(1 test run\)", "c \(2 test runs\)"/,
  );
});

test('a ranking uses the common problems, gives ties one rank, and tests a pair as compare does', async () => {
  const workspace = await shared;
  const names = ['weak', 'strong', 'twin'];
  const { problems, ranking, pairwise, notices } = await rank({ workspace, names });
  expect(problems).toBe(12);
  expect(ranking).toMatchObject([
    { name: 'strong', solved: 11, unshared: 1, cost: null, rank: 1, rank_low: 1, rank_high: 1 },
    { name: 'twin', solved: 4, rank: 2, rank_low: 2, rank_high: 3 },
    { name: 'weak', solved: 4, errors: 1, cost_per_solve: 3, rank: 2, rank_low: 2, rank_high: 3 },
  ]);
  const { p, difference } = await compare({ workspace, a: 'weak', b: 'strong' });
  expect(difference).toMatchObject(pairwise[1].difference);
  expect(pairwise[1]).toMatchObject({ a: 'weak', b: 'strong', only_a: 0, only_b: 7, p, p_holm: 3 * p });
  expect(notices).toContainEqual({
    kind: 'left_out',
    message: expect.stringMatching(/^1 problem of 13 left out/),
  });
  const { stdout } = await cli(workspace, 'compare', ...names, '--format', 'markdown');
  expect(stdout).toMatch(/2 to 3 *\| twin[\s\S]*Each pair/);
});

test('a ranking with too few common problems says who to leave out', async () => {
  const workspace = await shared;
  const where = "solver NOT IN ('apart', 'short')";
  await expect(rank({ workspace, all: true })).rejects.toThrow(`add --where "${where}"`);
  expect((await rank({ workspace, all: true, where })).ranking).toHaveLength(3);
  await expect(rank({ workspace, names: ['weak', 'short', 'twin'] })).rejects.toThrow(
    /9 graded problems in common.*leave out "short"/,
  );
  await expect(rank({ workspace, all: true, where: "agent = 'weak'" })).rejects.toThrow(/at least 2 agents/);
  await expect(rank({ workspace, names: ['weak', 'twin', 'weak'] })).rejects.toThrow(/named twice/);
  await expect(rank({ workspace, names: ['weak'], all: true })).rejects.toThrow(/not both/);
  expect(await cli(workspace, 'compare', '--all', '--fail-on-regression')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('exactly two'),
  });
});

test('a ranking matches modes and samples, and keeps configurations apart', async () => {
  const inMode = (agent: string, mark: string, mode: string, test_budget = 4) =>
    outcomes(agent, mark.repeat(10), () => ({ mode, test_budget }));
  const workspace = await workspaceOf([
    ...inMode('a', '1', 'targeted'),
    ...inMode('a', '0', 'discovery'),
    ...inMode('b', '1', 'discovery'),
    ...inMode('b', '0', 'discovery'),
    ...inMode('b', '0', 'discovery', 1),
  ]);
  const { ranking, notices } = await rank({ workspace, all: true });
  expect(ranking).toMatchObject([
    { name: 'b (4 test runs)', attempts: 10, solved: 10 },
    { name: 'a', attempts: 10, solved: 0 },
    { name: 'b (1 test run)', solved: 0, settings: { test_budget: '1' } },
  ]);
  expect(notices.map(({ message }) => message).join()).toMatch(
    /differ in .*test_budget.*leaves out 20 attempts/,
  );
});
