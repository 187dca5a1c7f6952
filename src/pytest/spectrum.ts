// Which tests run which functions on a tree where some tests fail. It is the input of fault localisation.
import type { Located } from '../difficulty/measures/call-graph.js';
import { listFunctions } from '../python/functions.js';
import { matcherFor } from './sites.js';
import { gradedTests, type Suite } from './suite.js';
import { runTrace, type Trace } from './trace.js';

export interface Covered extends Omit<Located, 'function_id'> {
  tests: number[];
  at_import: boolean;
}

export interface SuiteCoverage extends Pick<Trace, 'can_swap' | 'lean'> {
  functions: Covered[];
}

/**
 * Runs the tests once in order, so a cache can hide a function from later tests that need it. Undefined if the run
 * fails.
 */
export async function measureSpectrum(suite: Suite, failing: number[]): Promise<SuiteCoverage | undefined> {
  const { baseline, tree } = suite;
  const [graded, known] = [new Set(gradedTests(baseline)), new Set(failing)];
  const passing = [...graded].filter((test) => !known.has(test));
  const found = await runTrace(suite, { graded: passing, isolation_seconds: null });
  if (!found) return undefined;

  const functions: Covered[] = [];
  const paths = new Set([...found.coverage.map(([site]) => site), ...found.at_import].map(([path]) => path));
  for (const path of [...paths].sort()) {
    for (const { startLine, endLine, ...ref } of await listFunctions(tree.read(path))) {
      functions.push({ ...ref, path, start_line: startLine, end_line: endLine, tests: [], at_import: false });
    }
  }
  const match = matcherFor(functions);
  for (const [site, tests] of [...found.coverage, ...found.at_import.map((site) => [site, null] as const)]) {
    const matched = match(site);
    const covered = matched?.isItself && matched.row;
    if (covered && tests) covered.tests = tests.filter((test) => graded.has(test));
    else if (covered) covered.at_import = true;
  }
  const ran = functions.filter(({ tests, at_import }) => at_import || tests.length > 0);
  return { functions: ran, can_swap: found.can_swap, lean: found.lean };
}
