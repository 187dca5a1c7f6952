// Chooses the cheapest way to try an edit that cannot give another answer than the whole suite would.
import type { Trace } from './trace.js';

export type Route =
  /** No test runs the function. */
  | { name: 'none' }
  /** Swap its code in a fork of a collected session, and run these tests. */
  | { name: 'swap'; tests: number[]; lean: boolean }
  /** Import the edited file in a fork of pytest, and run every test. */
  | { name: 'import'; lean: boolean }
  /** Start the test command anew. */
  | { name: 'fresh' };

/** Adds the run-up of each test that passes only after others, where the chosen tests touch it. */
function withDependencies(tests: Set<number>, dependent: Trace['dependent_tests']): number[] {
  // The latest first, since a run-up can hold an earlier dependent test.
  for (const [last, first] of dependent.toSorted((a, b) => b[0] - a[0])) {
    if (![...tests].some((test) => first <= test && test <= last)) continue;
    for (let test = first; test <= last; test++) tests.add(test);
    if (first === 0) break;
  }
  return [...tests].sort((a, b) => a - b);
}

export function routerFor(
  trace: Omit<Trace, 'observed_calls'> | undefined,
): (functionId: string, path: string) => Route {
  const coverage = new Map(trace?.coverage.map((row) => [row.function_id, row]));
  return (functionId, path) => {
    if (!trace || trace.preloaded.includes(path)) return { name: 'fresh' };
    const covered = coverage.get(functionId);
    if (!trace.can_swap || covered?.at_import) return { name: 'import', lean: trace.lean };
    const tests = new Set([...(covered?.tests ?? []), ...trace.opaque_tests]);
    return tests.size === 0
      ? { name: 'none' }
      : { name: 'swap', tests: withDependencies(tests, trace.dependent_tests), lean: trace.lean };
  };
}
