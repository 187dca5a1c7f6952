// Chooses the fastest way to test an edit that still gives the same result as the whole suite.
import type { Trace } from './trace.js';

export type Route =
  /** No test runs the function. */
  | { name: 'none' }
  /** Swap in the function's new code in a fork of a collected session, and run these tests. */
  | { name: 'swap'; tests: number[]; lean: boolean }
  /** Import the edited file in a fork of pytest, and run every test. */
  | { name: 'import'; lean: boolean }
  /** Run the test command in a new process. */
  | { name: 'fresh' };

/**
 * Some tests pass only after a range of earlier tests has run. If a chosen test is in such a range, adds the whole
 * range.
 */
function withDependencies(tests: Set<number>, dependent: Trace['dependent_tests']): number[] {
  // Start with the latest range, because a range can contain an earlier test that has its own range.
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
