// How many runs a verdict takes.
import { checkWhole } from '../core/checks.js';
import { InputError } from '../core/errors.js';

/** At least two runs are needed to notice that a result is unstable. */
export const DEFAULT_RUNS = 2;
const MOST_RUNS = 11;

/** Whether passes or failures already have a majority of `MOST_RUNS`, so that more runs cannot change the verdict. */
export function isDecided(verdicts: boolean[]): boolean {
  const passes = verdicts.filter(Boolean).length;
  return 2 * Math.max(passes, verdicts.length - passes) > MOST_RUNS;
}

export function checkGradeRuns(given: number | undefined): number {
  const runs = checkWhole(given, '--grade-runs') ?? DEFAULT_RUNS;
  if (runs > MOST_RUNS) throw new InputError(`--grade-runs can be at most ${MOST_RUNS}, not ${runs}.`);
  return runs;
}
