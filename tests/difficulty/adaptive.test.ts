import { expect, test } from 'vitest';
import { sum } from '../../src/core/collections.js';
import { AdaptiveTest, type Estimate, lookUp } from '../../src/difficulty/adaptive.js';
import { fitRasch } from '../../src/difficulty/irt.js';
import { knownDifficulties, ofSolvers, quickRasch } from '../../src/difficulty/known-difficulty.js';
import type { Responses } from '../../src/difficulty/responses.js';
import { logistic } from '../../src/stats/distributions.js';
import { generator } from '../../src/stats/generator.js';

const IDS = Array.from({ length: 120 }, (_, at) => `p${at}`);
const difficultyOf = (at: number): number => (at - 60) / 15;
const random = generator(1);

/** Eight solvers, of which the last tried only the even problems. Nobody tried the problems from `tried` on. */
function simulated(tried = IDS.length): Responses {
  const cells = IDS.map((_, at) =>
    at < tried
      ? Array.from({ length: 8 - (at % 2) }, (_, who) => ({
          who,
          p: logistic(who / 2 - 2 - difficultyOf(at)),
        }))
      : [],
  );
  const successes = Float64Array.from(cells.flat(), ({ p }) => Number(random() < p));
  return {
    solvers: 8,
    problems: IDS.length,
    starts: Int32Array.from({ length: IDS.length + 1 }, (_, at) => cells.slice(0, at).flat().length),
    solver: Int32Array.from(cells.flat(), ({ who }) => who),
    trials: successes.map(() => 1),
    successes,
  };
}

const OTHERS = simulated();
const NOBODY = ofSolvers(OTHERS, () => false);

function estimateOf(others: Responses, count: number, outcomeAt: (at: number) => number): Estimate {
  const adaptive = new AdaptiveTest(knownDifficulties('new', IDS, others));
  lookUp(adaptive, count, (id) => outcomeAt(IDS.indexOf(id)));
  return adaptive.estimate() as Estimate;
}

test('the quick fit finds the same difficulties as the fit of calibrate', () => {
  const { difficulty } = fitRasch(OTHERS);
  expect([...quickRasch(OTHERS).difficulty]).toEqual(
    [...difficulty].map((value) => expect.closeTo(value, 3)),
  );
});

test('a prediction is moved to the scale of the measured difficulties, and is less certain', () => {
  const others = simulated(119);
  const known = (offset: number) =>
    knownDifficulties('new', IDS, others, new Map(IDS.map((id, at) => [id, difficultyOf(at) + offset])));
  expect(known(50)).toEqual(known(0));
  expect(known(0).filter(({ source }) => source !== 'measured')).toEqual([
    { id: 'p119', source: 'predicted', deviation: 2, difficulty: expect.closeTo(difficultyOf(119), 1) },
  ]);
});

test('intervals cover the true rate, and known difficulties make them narrower', { tags: ['slow'] }, () => {
  const agents = Array.from({ length: 30 }, (_, who) =>
    IDS.map((_, at) => Number(random() < logistic(who / 6 - 2.5 - difficultyOf(at)))),
  );
  const [informed, blind] = [OTHERS, NOBODY].map((others) => {
    const all = agents.map((own) => ({
      truth: sum(own) / own.length,
      ...estimateOf(others, 25, (at) => own[at]),
    }));
    expect(all.filter(({ truth, low, high }) => low <= truth && truth <= high).length).toBeGreaterThanOrEqual(
      26,
    );
    return sum(all.map(({ low, high }) => high - low));
  });
  expect(informed).toBeLessThan(0.85 * blind);
});

test('an interval reaches 0 if nothing was solved, and has no width if everything was seen', () => {
  expect(estimateOf(NOBODY, 20, () => 0).low).toBe(0);
  expect(estimateOf(OTHERS, 20, () => 1).high).toBe(1);
  expect(estimateOf(OTHERS, 500, (at) => Number(at < 30))).toEqual({ rate: 0.25, low: 0.25, high: 0.25 });
});

test('a running problem is not chosen again, and an error is no failure', () => {
  const adaptive = new AdaptiveTest(knownDifficulties('new', IDS, OTHERS));
  const first = adaptive.best() as string;
  adaptive.start(first);
  expect(adaptive.best()).not.toBe(first);
  adaptive.finish(first, undefined);
  expect(adaptive.best()).not.toBe(first);
  expect(adaptive.estimate()).toBeNull();
});
