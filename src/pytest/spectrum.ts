// Which tests run which functions on a tree where some tests fail. It is the input of fault localisation.

import { listFunctions } from '../python/functions.js';
import type { Target } from '../schema/fields.js';
import { eventsNamed } from './events.js';
import { runSession } from './session.js';
import { matcherFor } from './sites.js';
import { checkStarted, gradedTests, type Suite, timeoutFor } from './suite.js';
import { forkFacts } from './trace.js';

export interface Covered extends Omit<Target, 'function_id'> {
  start_line: number;
  end_line: number;
  tests: number[];
  at_import: boolean;
}

export interface SuiteCoverage {
  functions: Covered[];
  /** As in a trace. */
  can_swap: boolean;
  lean: boolean;
}

/** One run in order, so a cache hides a function from the later tests that need it. Undefined where that run fails. */
export async function measureSpectrum(suite: Suite, failing: number[]): Promise<SuiteCoverage | undefined> {
  const { baseline, tree } = suite;
  if (baseline.sessions !== 1) return undefined;
  const [graded, known] = [new Set(gradedTests(baseline)), new Set(failing)];
  const session = await runSession(suite, tree, {
    command: baseline.command,
    request: {
      kind: 'trace',
      ...forkFacts(suite),
      graded: [...graded].filter((test) => !known.has(test)),
      isolation_seconds: null,
      lean: true,
    },
    timeoutSeconds: 15 * timeoutFor(baseline),
  });
  checkStarted(session);
  const [found] = eventsNamed(session.events, 'trace');
  if (!found) return undefined;

  const functions: (Covered & { function_id: string })[] = [];
  const paths = new Set([...found.coverage.map(([site]) => site), ...found.at_import].map(([path]) => path));
  for (const path of [...paths].sort()) {
    for (const { startLine, endLine, ...ref } of await listFunctions(tree.read(path))) {
      const place = { path, start_line: startLine, end_line: endLine };
      functions.push({
        ...ref,
        ...place,
        function_id: String(functions.length),
        tests: [],
        at_import: false,
      });
    }
  }
  const match = matcherFor(functions);
  for (const [site, tests] of [...found.coverage, ...found.at_import.map((site) => [site, null] as const)]) {
    const matched = match(site);
    const covered = matched?.isItself && functions[Number(matched.id)];
    if (covered && tests) covered.tests = tests.filter((test) => graded.has(test));
    else if (covered) covered.at_import = true;
  }
  const ran = functions.filter(({ tests, at_import }) => at_import || tests.length > 0);
  return { functions: ran, can_swap: found.can_swap, lean: found.lean };
}
