// The rows of the views `abilities` and `problem_difficulty`.
import { sum } from '../../core/collections.js';
import type { IrtFit } from '../../difficulty/irt.js';
import type { Parameters } from '../../difficulty/irt-system.js';
import { addAt } from '../../stats/moments.js';
import type { CalibrationData } from '../../study/calibration-data.js';

export interface Ability {
  solver: string;
  agent: string;
  problems: number;
  /** Null if an adaptive run chose some of the problems. */
  solve_rate: number | null;
  ability: number;
  ability_se: number;
  ability_2pl: number | null;
  ability_2pl_se: number | null;
}

export interface Fits {
  rasch: IrtFit;
  raschErrors: Parameters;
  two: IrtFit | undefined;
  twoErrors: Parameters | undefined;
}

export function abilityRows({ responses, solvers, adaptive }: CalibrationData, fits: Fits): Ability[] {
  const [tried, solved] = [new Float64Array(solvers.length), new Float64Array(solvers.length)];
  responses.solver.forEach((who, cell) => {
    addAt(tried, who, 1);
    addAt(solved, who, (responses.successes[cell] as number) / (responses.trials[cell] as number));
  });
  return solvers
    .map(({ solver, agent }, at) => ({
      solver,
      agent,
      problems: tried[at] as number,
      solve_rate: adaptive.has(solver) ? null : (solved[at] as number) / (tried[at] as number),
      ability: fits.rasch.ability[at] as number,
      ability_se: fits.raschErrors.ability[at] as number,
      ability_2pl: fits.two?.ability[at] ?? null,
      ability_2pl_se: fits.twoErrors?.ability[at] ?? null,
    }))
    .sort((a, b) => b.ability - a.ability);
}

export interface ProblemRow {
  problem_id: string;
  attempts: number;
  solve_rate?: number;
}

/** `predicted` has one value for every problem. `heldOut` has one value for each problem that was attempted. */
export function problemRows(
  { responses, problems, all }: CalibrationData,
  { rasch, raschErrors, two, twoErrors }: Fits,
  predicted: (number | null)[],
  heldOut: (number | null)[] | undefined,
): ProblemRow[] {
  const numberOf = new Map(problems.map(({ problem_id }, at) => [problem_id, at]));
  return all.ids.map((problem_id, row) => {
    const known = { problem_id, repo: all.repos[row], attempts: 0, predicted_difficulty: predicted[row] };
    const at = numberOf.get(problem_id);
    if (at === undefined) return known;
    const total = (cells: Float64Array): number =>
      sum(cells.subarray(responses.starts[at], responses.starts[at + 1]));
    const discrimination = two && Math.exp(two.sharpness[at] as number);
    return {
      ...known,
      attempts: total(responses.trials),
      solve_rate: total(responses.successes) / total(responses.trials),
      rasch_difficulty: rasch.difficulty[at],
      rasch_se: raschErrors.difficulty[at],
      difficulty_2pl: two?.difficulty[at],
      difficulty_2pl_se: twoErrors?.difficulty[at],
      discrimination,
      discrimination_se: discrimination && discrimination * (twoErrors?.sharpness[at] as number),
      held_out_difficulty: heldOut?.[at],
    };
  });
}
