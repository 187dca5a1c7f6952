import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { simulate } from '../../scripts/bench/studies/simulated.js';
import { rowsOf } from '../../src/db/read.js';
import { foldsBy } from '../../src/difficulty/held-out.js';
import { calibrate, sql } from '../../src/index.js';
import { sampleToTarget } from '../../src/pipeline/select/target-rate.js';
import { withResults } from '../../src/pipeline/with-study.js';
import { generator } from '../../src/stats/generator.js';
import { mean } from '../../src/stats/moments.js';
import { problemFeatures } from '../../src/study/problem-features.js';
import { outcomes, workspaceOf } from '../support/studies.js';

const noise = generator(9);
const rows = [...simulate({ agents: ['a', 'b'], problems: 1500, repos: 10 })].map((row) => ({
  ...row,
  noise: 0,
  per_attempt: Number(row.solved),
}));
for (let at = 0; at < rows.length; at += 2)
  for (const row of rows.slice(at, at + 2)) row.noise = rows[at]?.noise || noise();
const shared = workspaceOf(rows);
const TRAINING = "repo IN ('repo-0', 'repo-2', 'repo-4', 'repo-6', 'repo-8')";

test('features that matter beat the baseline on held-out tasks and repositories, and noise does not', async () => {
  const workspace = await shared;
  const { validation, model, two_parameter } = await calibrate({ workspace });
  for (const { baseline, model: full } of validation) {
    expect((full?.auc ?? 0) - (baseline?.auc ?? 1)).toBeGreaterThan(0.1);
    expect(full?.calibration_error).toBeLessThan(0.03);
  }
  expect(
    model.weights
      .slice(0, 2)
      .map(({ term }) => term)
      .sort(),
  ).toEqual(['log code_line_count', 'n_corruptions']);
  expect(two_parameter.reason).toMatch(/needs at least 5 agents/);
  const [useless] = (await calibrate({ workspace, features: ['noise'] })).validation;
  expect(Math.abs((useless?.model?.auc ?? 0) - (useless?.baseline?.auc ?? 1))).toBeLessThan(0.015);
  await expect(calibrate({ workspace, features: ['solved'] })).rejects.toThrow(
    /--features cannot use "solved"/,
  );
});

test('untried problems get a prediction, the same fit is stored once, and it outlives the database', async () => {
  const workspace = await shared;
  const count = (): number => readdirSync(join(workspace, 'records/calibration')).length;
  await calibrate({ workspace, where: TRAINING });
  const before = count();
  await calibrate({ workspace, where: TRAINING });
  expect(count()).toBe(before);
  rmSync(join(workspace, 'breakpoint.duckdb'));
  const query = `SELECT ${TRAINING} AS trained, count(predicted_difficulty) = count(*) AS predicted, count(rasch_se) > 0 AS fitted FROM problem_difficulty GROUP BY 1 ORDER BY 1`;
  expect((await sql({ workspace, query })).rows).toEqual([
    { trained: false, predicted: true, fitted: false },
    { trained: true, predicted: true, fitted: true },
  ]);
});

test('a sample from other repositories comes near its target, and a target out of reach is refused', async () => {
  const workspace = await workspaceOf(rows);
  await calibrate({ workspace, where: TRAINING });
  const held = rows.filter(({ agent, repo }) => agent === 'b' && /[13579]$/.test(String(repo)));
  const pool = { holds: 'problems', ids: held.map(({ problem_id }) => problem_id), count: 150 } as const;
  for (const targetSolveRate of [0.3, 0.55, 0.8]) {
    const { ids, target } = await sampleToTarget(pool, {
      workspace,
      targetSolveRate,
      for: 'b',
      maxPerRepo: 40,
    });
    const chosen = held.filter(({ problem_id }) => ids.includes(problem_id));
    expect(chosen).toHaveLength(150);
    expect(chosen.filter(({ repo }) => repo === 'repo-1').length).toBeLessThanOrEqual(40);
    expect(target.predicted_solve_rate).toBeCloseTo(targetSolveRate, 2);
    expect(Math.abs(mean(chosen.map(({ solved }) => Number(solved))) - targetSolveRate)).toBeLessThan(0.12);
  }
  const options = { workspace, targetSolveRate: 0.5, for: 'b' };
  await expect(sampleToTarget(pool, { ...options, targetSolveRate: 0.02 })).rejects.toThrow(
    /The possible rates are 0\.\d\d to 0\.\d\d/,
  );
  await expect(sampleToTarget(pool, { ...options, targetSolveRate: 30 })).rejects.toThrow(/from 0 to 1/);
  await expect(sampleToTarget({ ...pool, count: 9999 }, options)).rejects.toThrow(/gives only/);
  await expect(sampleToTarget(pool, { ...options, for: 'z' })).rejects.toThrow(/no run or agent/);
});

test('one agent, one repository and no features give reasons, and uniform outcomes are refused', async () => {
  const workspace = await workspaceOf(outcomes('a', '110100'.repeat(5), () => ({ repo: 'only' })));
  await expect(
    sampleToTarget({ holds: 'problems', ids: [], count: 1 }, { workspace, targetSolveRate: 0.5, for: 'a' }),
  ).rejects.toThrow(/"breakpoint calibrate" first/);
  expect(await calibrate({ workspace })).toMatchObject({
    model: { weights: [], reason: 'no feature varies among the problems' },
    validation: [
      { baseline: { auc: 0.5 }, model: null },
      { baseline: null, reason: 'there is only one repository' },
    ],
    predicted: { problems: 0 },
    notices: [{ message: expect.stringMatching(/With one agent/) }],
  });
  await expect(calibrate({ workspace, outcome: 'true' })).rejects.toThrow(/everything was solved/);
  await expect(calibrate({ workspace, outcome: 'false' })).rejects.toThrow(/nothing was solved/);
});

test('agents that share no problem are said to be unlinked', async () => {
  const workspace = await workspaceOf([
    ...outcomes('a', '10'),
    ...outcomes('b', '01'),
    ...outcomes('c', '10', (at) => ({ problem_id: `q${at}` })),
  ]);
  expect((await calibrate({ workspace })).notices[0].message).toMatch(/2 groups that share no problem/);
});

test('folds keep a repository whole, and cover each problem once', () => {
  const labels = [...'aaaabbbccdefg'];
  const folds = foldsBy(labels, 0);
  expect(folds.flat().sort((a, b) => a - b)).toEqual([...labels.keys()]);
  expect(folds.flatMap((fold) => [...new Set(fold.map((at) => labels[at]))])).toHaveLength(7);
});

test('a column that describes attempts is no feature, even where they all agree', async () => {
  const leaky = rows.slice(0, 400).map((row) => ({ ...row, failing_tests: Number(row.solved) ? 0 : 3 }));
  const features = await withResults({ workspace: await workspaceOf(leaky) }, async (results) => {
    await problemFeatures(results);
    return rowsOf(
      results.index,
      'SELECT count(failing_tests) AS leaks, count(code_line_count) AS kept FROM problem_features',
    );
  });
  expect(features).toEqual([{ leaks: 0, kept: 200 }]);
});
