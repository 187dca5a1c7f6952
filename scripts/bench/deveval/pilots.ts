// How near `select --target-solve-rate` comes after a small pilot by one agent. It uses the code of `calibrate` and `select`.
import { groupBy } from '../../../src/core/collections.js';
import { seededOrder } from '../../../src/core/random.js';
import { foldsBy } from '../../../src/difficulty/held-out.js';
import { fitRasch } from '../../../src/difficulty/irt.js';
import {
  chanceOfSolving,
  type FittedModel,
  fitDifficultyModel,
  predictDifficulty,
} from '../../../src/difficulty/predictor.js';
import { eachCell, type Responses } from '../../../src/difficulty/responses.js';
import { TOLERANCE, tiltedSample } from '../../../src/difficulty/target-rate.js';
import { type Features, featuresOfRows } from '../../../src/difficulty/terms.js';
import { mean } from '../../../src/stats/moments.js';
import { isReason } from '../../../src/stats/reason.js';
import type { CalibrationData } from '../../../src/study/calibration-data.js';
import { crossFitted, reposOf } from './shipped-fit.js';

const TARGETS = [0.2, 0.5, 0.8];
const COUNT = 100;
const SEEDS = 10;

interface Trial {
  /** One agent's outcome on each problem, as 0 or 1. */
  solved: number[];
  pilot: number[];
  pool: number[];
  seed: number;
}

const responsesOf = ({ solved, pilot }: Trial): Responses => ({
  solvers: 1,
  problems: pilot.length,
  starts: Int32Array.from({ length: pilot.length + 1 }, (_, at) => at),
  solver: new Int32Array(pilot.length),
  trials: new Float64Array(pilot.length).fill(1),
  successes: Float64Array.from(pilot, (row) => solved[row] as number),
});

/** The miss for each target that `select` accepts. */
function missesOf(trial: Trial, features: Features, start?: FittedModel): { target: number; miss: number }[] {
  const { solved, pilot, pool, seed } = trial;
  const responses = responsesOf(trial);
  // `calibrate` refuses a pilot in which nothing was solved, or everything.
  if (new Set(responses.successes).size < 2) return [];
  const { difficulty } = fitRasch(responses);
  const model = fitDifficultyModel(
    responses,
    difficulty,
    featuresOfRows(features, pilot),
    pilot.map(String),
    start,
  );
  if (isReason(model)) return [];
  const predicted = predictDifficulty(model, featuresOfRows(features, pool), pool.length);
  const items = pool.map((row, at) => ({
    row,
    id: String(row),
    group: '',
    chance: chanceOfSolving(model, 0, predicted[at] as number),
  }));
  return TARGETS.flatMap((target) => {
    const { chosen, least, most } = tiltedSample(items, target, { count: COUNT, maxPerGroup: COUNT, seed });
    if (target < least - TOLERANCE || target > most + TOLERANCE) return [];
    return { target, miss: Math.abs(mean(chosen.map(({ row }) => solved[row] as number)) - target) };
  });
}

/** The pilot's problems are never in the pool. With `isApart`, they also come from other packages than the pool's. */
function trialsOf(data: CalibrationData, size: number, isApart: boolean): Trial[] {
  const { responses, problems } = data;
  const outcomes = Array.from({ length: responses.solvers }, (): number[] => []);
  eachCell(responses, (cell, problem) => {
    (outcomes[responses.solver[cell] as number] as number[])[problem] = responses.successes[cell] as number;
  });
  return outcomes.flatMap((solved, agent) =>
    Array.from({ length: SEEDS }, (_, turn) => {
      const seed = agent * SEEDS + turn;
      const rows = seededOrder([...problems.keys()], seed, String).filter((row) => solved[row] !== undefined);
      const others = new Set(
        seededOrder(foldsBy(reposOf(data), 0), seed, String)
          .slice(0, 2)
          .flat(),
      );
      const pilot = rows.filter((row) => !isApart || others.has(row)).slice(0, size);
      return {
        solved,
        pilot,
        pool: rows.filter((row) => (isApart ? !others.has(row) : !pilot.includes(row))),
        seed,
      };
    }),
  );
}

/** The shipped model has seen these packages. So its place is taken by predictions from fits that left each package out. */
export function pilotRows(data: CalibrationData): object[] {
  const { predicted, spread, slope } = crossFitted(data);
  const term = {
    feature: 'shipped',
    kind: 'linear',
    level: null,
    unit: 1,
    mean: 0,
    deviation: 1,
    weight: 1,
  } as const;
  const start: FittedModel = {
    intercept: 0,
    terms: [{ ...term, range: [-99, 99] }],
    slope: mean(slope),
    offsets: [],
    spread: mean(spread),
  };
  const designs: [size: number, isApart: boolean, start: FittedModel | undefined][] = [
    [100, false, start],
    [30, false, start],
    [100, true, start],
    [100, false, undefined],
    [30, false, undefined],
  ];
  return designs.map(([size, isApart, from]) => {
    const trials = trialsOf(data, size, isApart);
    const misses = trials.flatMap((trial) =>
      missesOf(trial, { ...data.features, ...(from && { shipped: predicted }) }, from),
    );
    const said = (some: typeof misses = []): string =>
      some.length
        ? `${(100 * mean(some.map(({ miss }) => miss))).toFixed(1)} (${some.length} sets)`
        : 'refused';
    const byTarget = groupBy(misses, ({ target }) => target);
    return {
      pilot: size,
      from: isApart ? 'other packages' : 'the same packages',
      start: from ? 'shipped' : 'nothing',
      pilots: trials.length,
      'mean miss, points': said(misses),
      ...Object.fromEntries(TARGETS.map((target) => [`at ${target}`, said(byTarget.get(target))])),
    };
  });
}
