// The shipped model of difficulty, and how results update it.
import { expect, test } from 'vitest';
import { fitRasch } from '../../src/difficulty/irt.js';
import { type FittedModel, fitDifficultyModel, predictDifficulty } from '../../src/difficulty/predictor.js';
import type { Responses } from '../../src/difficulty/responses.js';
import { SHIPPED, SHIPPED_FEATURES } from '../../src/difficulty/shipped.js';
import type { Features } from '../../src/difficulty/terms.js';
import { add, analyze, calibrate, select, sql, sweep } from '../../src/index.js';
import { logistic } from '../../src/stats/distributions.js';
import { generator } from '../../src/stats/generator.js';
import { smallCorpus } from '../support/corpus.js';
import { newFolder } from '../support/folders.js';
import { SANDBOX } from '../support/sandbox.js';
import { DISCOUNT, shopSet } from '../support/shop-set.js';
import { fileOf } from '../support/studies.js';

test('straight after analyze, each function has the prediction of the shipped model, with an interval', async () => {
  const { rows } = await sql({
    workspace: await smallCorpus(),
    query: 'FROM functions ORDER BY code_line_count',
  });
  const features = Object.fromEntries(SHIPPED_FEATURES.map((name) => [name, rows.map((row) => row[name])]));
  const expected = predictDifficulty(SHIPPED.model, features as Features, rows.length);
  rows.forEach((row, at) => {
    expect(row.predicted_difficulty).toBeCloseTo(expected[at], 9);
    expect(row.predicted_difficulty_high).toBeCloseTo(expected[at] + 1.96 * SHIPPED.model.spread, 9);
  });
  expect(expected.at(-1)).toBeGreaterThan(expected[0]);
});

const START: FittedModel = {
  intercept: 0,
  terms: [
    { feature: 'x', kind: 'linear', level: null, unit: 1, range: [-9, 9], mean: 0, deviation: 1, weight: 1 },
  ],
  slope: 1,
  offsets: [],
  spread: 2,
};

/** The predicted gap between x = 1 and x = 0, after results in which the true gap is `truth`. */
function gapAfter(problems: number, tries: number, truth: number): { gap: number; spread: number } {
  const random = generator(1);
  const x = Array.from({ length: problems }, () => 4 * random() - 2);
  const solves = (value: number) =>
    Array.from({ length: tries }).filter(() => random() < logistic(-truth * value)).length;
  const responses: Responses = {
    solvers: 1,
    problems,
    starts: Int32Array.from({ length: problems + 1 }, (_, at) => at),
    solver: new Int32Array(problems),
    trials: new Float64Array(problems).fill(tries),
    successes: Float64Array.from(x, solves),
  };
  const model = fitDifficultyModel(
    responses,
    fitRasch(responses).difficulty,
    { x },
    x.map(String),
    START,
  ) as FittedModel;
  const [low, high] = predictDifficulty(model, { x: [0, 1] }, 2);
  return { gap: high - low, spread: model.spread };
}

test('a few results keep the weights, and many results replace them', () => {
  expect(gapAfter(10, 1, -1)).toEqual({ gap: expect.closeTo(1, 9), spread: 2 });
  const { gap, spread } = gapAfter(300, 20, -1);
  expect(gap).toBeCloseTo(-1, 0);
  expect(spread).toBeLessThan(1);
});

test.skipIf(SANDBOX === 'none')(
  'a pilot of any size calibrates, and the update reaches functions that are added later',
  async () => {
    const { workspace, rows, make } = shopSet();
    await make();
    const answers = [
      { qualname: 'discount', code: DISCOUNT },
      { qualname: 'total', body: 'return (' },
    ];
    const file = fileOf(answers.map((row) => JSON.stringify(row)).join('\n'), 'pilot.jsonl');
    await sweep({ workspace, set: 'both', agents: [`replay:${file}`], sandbox: SANDBOX, gradeRuns: 1 });
    const predicted = async (view: string, repo = 'shop') =>
      (await rows(`SELECT predicted_difficulty AS value FROM ${view} WHERE repo = '${repo}' ORDER BY 1`)).map(
        ({ value }) => value as number,
      );
    const before = await predicted('functions');
    expect((await calibrate({ workspace })).predicted).toEqual({ problems: 2, functions: 4 });
    const after = await predicted('functions');
    expect(after).toEqual((await predicted('function_difficulty')).map((value) => expect.closeTo(value, 9)));
    const shift = after[0] - before[0];
    expect(Math.abs(shift)).toBeGreaterThan(0.01);
    expect(after).toEqual(before.map((value) => expect.closeTo(value + shift, 9)));

    await add({ workspace, sources: [newFolder({ 'later.py': DISCOUNT }, 'later')] });
    await analyze({ workspace });
    const [{ shipped_prediction }] = await rows("FROM stored.function_metrics WHERE repo = 'later'");
    expect(await predicted('functions', 'later')).toEqual([
      expect.closeTo((shipped_prediction as number) + shift, 9),
    ]);
    const { target } = await select({
      workspace,
      set: 'half',
      sql: 'FROM functions',
      targetSolveRate: 0.5,
      for: 'pilot',
      count: 2,
    });
    expect(target?.predicted_solve_rate).toBeCloseTo(0.5, 1);
  },
);
