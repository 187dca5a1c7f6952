// Runs the plugin's trace.
import type { Located } from '../difficulty/measures/call-graph.js';
import type { RecordBody } from '../schema/subjects.js';
import type { TraceRows } from '../schema/trace.js';
import { type CodeLocation, type EventOf, eventsNamed } from './events.js';
import { runSession, type SessionOptions } from './session.js';
import { matcherFor } from './sites.js';
import { baselineFacts, checkStarted, gradedTests, type Suite, timeoutFor } from './suite.js';

export type Trace = Pick<TraceRows, 'coverage' | 'observed_calls'> &
  Pick<RecordBody<'trace'>, 'can_swap' | 'lean' | 'dependent_tests' | 'opaque_tests' | 'preloaded'>;

/** The part of a request that tracing and screening share. */
export function forkFacts({
  baseline,
}: Suite): { tests: string[]; messages: number } & Record<string, unknown> {
  return {
    ...baselineFacts(baseline),
    seconds: baseline.tests.map((test) => test.seconds),
    suite_seconds: baseline.seconds,
    messages: 0,
  };
}

/**
 * Undefined if the suite cannot be traced. `isolation_seconds` is the time allowed for running the tests one by one.
 */
export async function runTrace(
  suite: Suite,
  fields: { isolation_seconds: number | null; graded?: number[] },
  onEvent?: SessionOptions['onEvent'],
): Promise<EventOf<'trace'> | undefined> {
  const { baseline } = suite;
  if (baseline.sessions !== 1) return undefined;
  const session = await runSession(suite, suite.tree, {
    command: baseline.command,
    request: { kind: 'trace', ...forkFacts(suite), ...fields, lean: true },
    timeoutSeconds: (fields.isolation_seconds ?? 0) + 15 * timeoutFor(baseline),
    onEvent,
  });
  checkStarted(session);
  return eventsNamed(session.events, 'trace')[0];
}

export async function traceSuite(
  suite: Suite,
  functions: Located[],
  onTest: () => void,
): Promise<Trace | undefined> {
  const { baseline } = suite;
  const isolation_seconds = 60 + 40 * baseline.seconds + baseline.tests.length / 20;
  const found = await runTrace(suite, { isolation_seconds }, ({ event }) => event === 'progress' && onTest());
  if (!found) return undefined;

  const match = matcherFor(functions);
  const idOf = (site: CodeLocation): string | undefined => {
    const matched = match(site);
    return matched?.isItself ? matched.row.function_id : undefined;
  };
  const graded = new Set(gradedTests(baseline));
  const ran = new Map<string, { tests: Set<number>; atImport: boolean }>();
  const note = (site: CodeLocation, tests: number[], atImport: boolean): void => {
    const id = idOf(site);
    if (id === undefined) return;
    const entry = ran.get(id) ?? { tests: new Set(), atImport };
    ran.set(id, entry);
    for (const test of tests) if (graded.has(test)) entry.tests.add(test);
  };
  for (const site of found.at_import) note(site, [], true);
  for (const [site, tests] of found.coverage) note(site, tests, false);

  const direct = new Map(found.direct.map(([site, tests]) => [idOf(site), tests]));

  const edges = new Map<string, TraceRows['observed_calls'][number]>();
  for (const [from, to] of found.edges) {
    const [caller_id, callee_id] = [match(from)?.row.function_id, idOf(to)];
    if (caller_id && callee_id && caller_id !== callee_id)
      edges.set(caller_id + callee_id, { caller_id, callee_id });
  }
  return {
    coverage: [...ran].map(([id, { tests, atImport }]) => ({
      function_id: id,
      tests: [...tests].sort((a, b) => a - b),
      direct_tests: (direct.get(id) ?? []).filter((test) => graded.has(test)),
      at_import: atImport,
    })),
    observed_calls: [...edges.values()],
    can_swap: found.can_swap,
    lean: found.lean,
    dependent_tests: found.dependent,
    opaque_tests: found.opaque.filter((test) => graded.has(test)),
    preloaded: found.preloaded,
  };
}
