// Bounds on a horizon for outcomes that have no logistic fit, because no success has a larger x than any failure.
// That includes a solver that solved everything or nothing.
import { groupBy, sum } from '../core/collections.js';
import type { CurveData } from './curve.js';

/** The rows at each distinct x, in increasing order, with the share of their attempts that succeeded. */
function stepsOf({ x, trials, successes }: CurveData): { x: number; rows: number[]; rate: number }[] {
  const total = (column: typeof trials, rows: number[]): number => sum(rows.map((row) => column[row] ?? 0));
  return [...groupBy(x.keys(), (row) => x[row] as number)]
    .map(([value, rows]) => ({ x: value, rows, rate: total(successes, rows) / total(trials, rows) }))
    .sort((a, b) => a.x - b.x);
}

export function isSeparated(data: CurveData): boolean {
  const steps = stepsOf(data);
  const firstFailure = steps.findIndex(({ rate }) => rate < 1);
  return firstFailure < 0 || steps.findLastIndex(({ rate }) => rate > 0) <= firstFailure;
}

/**
 * Assumes only that the chance of success does not rise with x. Beyond the horizon, each problem is solved with a chance
 * of at most `level`, so k successes in a row have a chance of at most level^k. We count back from the last success
 * until that chance is 2.5%, and count forward from the first failure in the same way.
 */
export function bracket(
  data: CurveData,
  level: number,
): Record<'at_least' | 'at_most' | 'low' | 'high', number | null> {
  const steps = stepsOf(data);
  const endOfRun = (run: typeof steps, chance: number): number | null => {
    const problems = new Set<number | undefined>();
    for (const { x, rows } of run) {
      for (const row of rows) problems.add(data.problem[row]);
      if (chance ** problems.size <= 0.025) return x;
    }
    return null;
  };
  return {
    at_least: steps.findLast(({ rate }) => rate >= level)?.x ?? null,
    at_most: steps.find(({ rate }) => rate < level)?.x ?? null,
    low: endOfRun(steps.filter(({ rate }) => rate === 1).reverse(), level),
    high: endOfRun(
      steps.filter(({ rate }) => rate === 0),
      1 - level,
    ),
  };
}
