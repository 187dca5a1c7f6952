// `select --target-solve-rate`: draws a seeded sample that an agent is predicted to solve at the requested rate.
import { InputError } from '../../core/errors.js';
import { counted, someNames } from '../../core/wording.js';
import { chanceOfSolving, type DifficultyModel, predictKnown } from '../../difficulty/predictor.js';
import { meanChance, type PoolItem, TOLERANCE, tiltedSample } from '../../difficulty/target-rate.js';
import type { Stored } from '../../schema/subjects.js';
import { expressionsIn, type Relation } from '../../study/expressions.js';
import { functionFeatures, problemFeatures, readFeatures } from '../../study/problem-features.js';
import { resolveName } from '../../study/solvers.js';
import type { Results } from '../../study/study.js';
import { calibrationFor } from '../calibrate/choice.js';
import type { Stage, StageOptions } from '../stage.js';
import { withResults } from '../with-study.js';

export interface TargetOptions extends StageOptions {
  /** From 0 to 1. */
  targetSolveRate: number;
  /** A run, or an agent that was calibrated in one configuration. */
  for: string;
  maxPerRepo?: number | undefined;
  seed?: number | undefined;
}

export interface SelectionPool {
  holds: 'functions' | 'problems';
  ids: readonly string[];
  /** How many of them to select. */
  count: number;
}

/** What is stored with the set, and shown. */
export interface RateTarget {
  target_solve_rate: number;
  solver: string;
  count: number;
  predicted_solve_rate: number;
  /** The lowest and highest predicted rates that a set of this size from this pool can have. */
  reachable: [number, number];
  calibration: string;
}

function solverIn({ solvers }: Stored<'calibration'>, name: string): number {
  const { found } = resolveName(solvers, name);
  if (found.length === 1 && found[0]) return solvers.indexOf(found[0]);
  throw new InputError(
    `${JSON.stringify(name)} was calibrated in several configurations. Give --for one of: ${someNames(found.map(({ solver }) => solver))}.`,
  );
}

/** Predictions are computed here, so the pool may include rows that were added after the calibration. */
async function candidates(
  relation: Relation,
  model: DifficultyModel,
  solver: number,
  pool: Pick<SelectionPool, 'ids'>,
): Promise<PoolItem[]> {
  const { ids, repos, features } = await readFeatures(
    relation,
    await expressionsIn(
      relation,
      model.terms.map(({ feature }) => feature),
      'The calibration',
    ),
  );
  const [difficulties, wanted] = [predictKnown(model, features, ids.length), new Set(pool.ids)];
  return ids.flatMap((id, row) => {
    const difficulty = difficulties[row] ?? null;
    return wanted.has(id) && difficulty !== null
      ? [{ id, group: repos[row] ?? '', chance: chanceOfSolving(model, solver, difficulty) }]
      : [];
  });
}

/** The chance that the agent solves each member of the pool, by the stored calibration that suits that agent. */
export async function chancesIn(
  stage: Stage,
  results: Results,
  pool: Omit<SelectionPool, 'count'>,
  agent: string,
): Promise<{ calibration: Stored<'calibration'>; solver: number; items: PoolItem[] }> {
  const calibration = await calibrationFor(stage, results, agent);
  const model = pool.holds === 'problems' ? calibration.problem_model : calibration.function_model;
  if (!model)
    throw new InputError(
      `The calibration predicts nothing for ${pool.holds}. Run "breakpoint calibrate", which says why.`,
    );
  const solver = solverIn(calibration, agent);
  const relation =
    pool.holds === 'problems' ? await problemFeatures(results) : await functionFeatures(results.index);
  return { calibration, solver, items: await candidates(relation, model, solver, pool) };
}

export async function sampleToTarget(
  pool: SelectionPool,
  options: TargetOptions,
): Promise<{ ids: string[]; target: RateTarget }> {
  const rate = options.targetSolveRate;
  if (!(rate >= 0 && rate <= 1))
    throw new InputError(`--target-solve-rate must be from 0 to 1, such as 0.3, not ${rate}.`);
  const { count } = pool;
  return withResults(options, async (results, stage) => {
    const { calibration, solver, items } = await chancesIn(stage, results, pool, options.for);
    const draw = {
      count,
      maxPerGroup: options.maxPerRepo ?? Number.POSITIVE_INFINITY,
      seed: options.seed ?? 0,
    };
    const { chosen, least, most } = tiltedSample(items, rate, draw);
    if (chosen.length < count)
      throw new InputError(
        `The query gives only ${chosen.length} of the ${count} ${pool.holds} wanted. Widen the query, or lower --count.`,
      );
    if (rate < least - TOLERANCE || rate > most + TOLERANCE) {
      throw new InputError(
        `No set of ${counted(count, pool.holds.slice(0, -1))} from this query is predicted to have a solve rate of ${rate} for ${JSON.stringify(options.for)}. ` +
          `The possible rates are ${least.toFixed(2)} to ${most.toFixed(2)}. Choose a target in that range, widen the query, or lower --count.`,
      );
    }
    return {
      ids: chosen.map(({ id }) => id).sort(),
      target: {
        target_solve_rate: rate,
        solver: calibration.solvers[solver]?.solver ?? options.for,
        count,
        predicted_solve_rate: meanChance(chosen),
        reachable: [least, most],
        calibration: calibration.id,
      },
    };
  });
}
