// The coverage of every 95% interval. Argument: simulations of each. Default 4,000, which has a standard error of 0.35 points.
import { printTable } from '../engine/setup.js';
import { coverage, IGNORING_REPOS, SEPARATED, TRIALS } from './coverage.js';

export async function run([repeats = '4000']: string[]): Promise<void> {
  const trials = {
    ...TRIALS,
    '50% horizon, 40 problems that are mostly separated': SEPARATED,
    'Wilson, ignoring 10 repositories that differ': IGNORING_REPOS,
  };
  printTable(
    Object.entries(trials).map(([interval, trial]) => ({
      interval,
      'covered, %': (100 * coverage(trial, Number(repeats))).toFixed(1),
    })),
  );
}
