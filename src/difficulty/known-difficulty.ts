// What is known about each problem's difficulty before an adaptive run starts.
import { sum } from '../core/collections.js';
import { seededOrder } from '../core/random.js';
import { addAt } from '../stats/moments.js';
import { PRECISION } from './irt-system.js';
import { eachCell, type Responses } from './responses.js';

export interface KnownDifficulty {
  id: string;
  /** In logits, where 0 is the mean of the set. */
  difficulty: number;
  /** The standard deviation of the true difficulty around that value. */
  deviation: number;
  source: 'measured' | 'predicted' | 'none';
}

/** About how far a true difficulty is from the one that features predict, in logits. */
const PREDICTION_DEVIATION = 2;

const meanOf = (values: number[]): number => sum(values) / (values.length || 1);

/** Rounding makes problems with the same results exactly equal, so that the random order decides between them. */
const rounded = (value: number): number => Math.round(100 * value) / 100;

/** Keeps the cells of some solvers, and renumbers those solvers. */
export function ofSolvers(all: Responses, isKept: (solver: number) => boolean): Responses {
  let solvers = 0;
  const numbers = Int32Array.from({ length: all.solvers }, (_, solver) => (isKept(solver) ? solvers++ : -1));
  const starts = new Int32Array(all.problems + 1);
  const solver = new Int32Array(all.solver.length);
  const [trials, successes] = [new Float64Array(solver.length), new Float64Array(solver.length)];
  let cells = 0;
  eachCell(all, (cell, problem) => {
    const number = numbers[all.solver[cell] as number] as number;
    if (number < 0) return;
    solver[cells] = number;
    trials[cells] = all.trials[cell] as number;
    successes[cells] = all.successes[cell] as number;
    starts[problem + 1] = ++cells;
  });
  for (let problem = 0; problem < all.problems; problem++)
    starts[problem + 1] = Math.max(starts[problem + 1] as number, starts[problem] as number);
  return {
    solvers,
    problems: all.problems,
    starts,
    solver: solver.subarray(0, cells),
    trials: trials.subarray(0, cells),
    successes: successes.subarray(0, cells),
  };
}

const MAX_SWEEPS = 1000;

/**
 * The same posterior mode as `fitRasch`, found by improving difficulties and abilities in turn. That is much faster with
 * many agents, and a command may need one fit for each of them.
 */
export function quickRasch(responses: Responses): { difficulty: Float64Array; information: Float64Array } {
  const { solvers, problems, starts, solver, trials, successes } = responses;
  // The abilities come first, and then the difficulties.
  const values = new Float64Array(solvers + problems);
  const information = new Float64Array(values.length);
  const improve = (from: number, to: number): number => {
    const odds = values.map(Math.exp);
    const gradient = values.map((value) => -value * PRECISION.location);
    information.fill(PRECISION.location);
    for (let problem = 0; problem < problems; problem++) {
      const item = solvers + problem;
      for (let cell = starts[problem] as number; cell < (starts[problem + 1] as number); cell++) {
        const who = solver[cell] as number;
        const p = (odds[who] as number) / ((odds[who] as number) + (odds[item] as number));
        const expected = (trials[cell] as number) * p;
        const residual = (successes[cell] as number) - expected;
        const at = from === 0 ? who : item;
        gradient[at] = (gradient[at] as number) + (from === 0 ? residual : -residual);
        information[at] = (information[at] as number) + expected * (1 - p);
      }
    }
    let largest = 0;
    for (let at = from; at < to; at++) {
      const step = (gradient[at] as number) / (information[at] as number);
      addAt(values, at, step / (1 + Math.abs(step)));
      largest = Math.max(largest, Math.abs(step));
    }
    return largest;
  };
  for (let sweep = 0; sweep < MAX_SWEEPS; sweep++) {
    if (Math.max(improve(0, solvers), improve(solvers, values.length)) < 1e-5) break;
    // Moving every value by the same amount changes no chance, and the prior is highest when their mean is 0.
    const mean = sum(values) / values.length;
    for (let at = 0; at < values.length; at++) addAt(values, at, -mean);
  }
  return { difficulty: values.subarray(solvers), information: information.subarray(solvers) };
}

function measured(ids: readonly string[], others: Responses): Map<string, KnownDifficulty> {
  const { difficulty, information } = quickRasch(others);
  const known = new Map<string, KnownDifficulty>();
  ids.forEach((id, at) => {
    if (others.starts[at] === others.starts[at + 1]) return;
    const deviation = (information[at] as number) ** -0.5;
    known.set(id, { id, difficulty: difficulty[at] as number, deviation, source: 'measured' });
  });
  return known;
}

/**
 * The difficulties of `ids`, in a random order that depends on `agent`. `others` has the results of other agents, with
 * its problems in the order of `ids`.
 */
export function knownDifficulties(
  agent: string,
  ids: readonly string[],
  others: Responses,
  predicted: ReadonlyMap<string, number> = new Map(),
): KnownDifficulty[] {
  const known = measured(ids, others);
  // The zero of a Rasch scale is arbitrary. We move the predictions so that they agree on average where both exist.
  const gaps = [...known.values()].flatMap(({ id, difficulty }) =>
    predicted.has(id) ? difficulty - (predicted.get(id) as number) : [],
  );
  const shift = gaps.length > 0 ? meanOf(gaps) : -meanOf([...predicted.values()]);
  for (const id of ids) {
    const value = predicted.get(id);
    if (value !== undefined && !known.has(id))
      known.set(id, { id, difficulty: value + shift, deviation: PREDICTION_DEVIATION, source: 'predicted' });
  }
  const centre = meanOf([...known.values()].map(({ difficulty }) => difficulty));
  return seededOrder(ids, 0, (id) => `${agent}\n${id}`).map((id) => {
    const one = known.get(id);
    return one
      ? { ...one, difficulty: rounded(one.difficulty - centre), deviation: rounded(one.deviation) }
      : { id, difficulty: 0, deviation: PRECISION.location ** -0.5, source: 'none' };
  });
}
