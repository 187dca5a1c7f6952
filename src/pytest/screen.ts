// The fast path finds which tests fail for each of many one-function edits. It only selects candidates, and a run of
// the whole suite confirms each problem later.
import type { Failure } from '../schema/fields.js';
import type { RecordBody } from '../schema/subjects.js';
import { eventsNamed, type PluginEvent } from './events.js';
import type { Route } from './routes.js';
import { runSession } from './session.js';
import {
  brokeCollection,
  checkStarted,
  gradedTests,
  runWholeSuite,
  type Suite,
  timeoutFor,
} from './suite.js';
import { forkFacts } from './trace.js';

export interface FunctionEdit {
  path: string;
  /** The function's def line before the edit. */
  line: number;
  /** The whole file with the edit. Nothing outside the function may differ. */
  content: Buffer;
  route: Route;
  /** The fast path may stop once this many tests have failed. */
  maxFailing?: number | undefined;
}

export type Screened = Omit<RecordBody<'screening'>['functions'][number], 'function_id'> & {
  /** Failing tests that raised something other than a failed assertion. Known only from a fork. */
  crashes?: number;
  /** Whether the edited function is in a failing test's traceback. Known only from a fork. */
  in_traceback?: boolean;
  /** The first few causes. Known only from a fresh run. */
  failures?: Failure[];
};

function readForks(suite: Suite, edits: FunctionEdit[], events: PluginEvent[]): Map<number, Screened> {
  const collected = new Set(eventsNamed(events, 'edit_collected').map(({ number }) => number));
  const results = new Map(eventsNamed(events, 'edit_result').map((event) => [event.number, event]));
  const screened = new Map<number, Screened>();
  for (const { number, timed_out, seconds } of eventsNamed(events, 'edit_ended')) {
    const route = edits[number]?.route.name;
    const result = results.get(number);
    if (!route) continue;
    if (timed_out) {
      screened.set(number, { outcome: 'timeout', route, failing: [], seconds });
    } else if (result) {
      const outcome = brokeCollection(suite.baseline, result.collection_errors)
        ? 'broken_collection'
        : 'completed';
      const { failing, crashes, in_traceback } = result;
      screened.set(number, { outcome, route, failing, seconds, crashes, in_traceback });
    } else if (!collected.has(number)) {
      screened.set(number, {
        outcome: 'broken_collection',
        route,
        failing: gradedTests(suite.baseline),
        seconds,
      });
    }
  }
  return screened;
}

/** The results by the edit's position. An edit that a fork cannot try has none. */
export async function runForks(
  suite: Suite,
  edits: FunctionEdit[],
  onDone: () => void = () => {},
): Promise<Map<number, Screened>> {
  const forked = edits.flatMap((edit, number) =>
    edit.route.name === 'swap' || edit.route.name === 'import' ? [{ ...edit, number }] : [],
  );
  if (forked.length === 0) return new Map();
  const timeout = timeoutFor(suite.baseline);
  const session = await runSession(suite, suite.tree, {
    command: suite.baseline.command,
    request: {
      kind: 'screen',
      ...forkFacts(suite),
      timeout_seconds: timeout,
      lean: forked.every(({ route }) => 'lean' in route && route.lean),
      edits: forked.map(({ number, path, line, route, maxFailing }) => ({
        max_failing: maxFailing ?? null,
        number,
        path,
        line,
        tests: route.name === 'swap' ? route.tests : null,
      })),
    },
    files: forked.map(({ number, content }) => [`edit-${number}`, content]),
    timeoutSeconds: timeout * (forked.length + 1),
    onEvent: ({ event }) => event === 'edit_ended' && onDone(),
  });
  checkStarted(session);
  return readForks(suite, edits, session.events);
}

/**
 * An edit that gets no result from a fork, because of a crash or code that cannot be swapped, gets its own fresh run.
 */
export async function screenEdits(
  suite: Suite,
  edits: FunctionEdit[],
  onDone: () => void = () => {},
): Promise<Screened[]> {
  const answered = await runForks(suite, edits, onDone);
  const screened: Screened[] = [];
  for (const [number, edit] of edits.entries()) {
    let result = answered.get(number);
    if (!result) {
      if (edit.route.name === 'none') {
        result = { outcome: 'not_covered', route: 'none', failing: [], seconds: 0 };
      } else {
        const { outcome, failing, failures, seconds } = await runWholeSuite(
          suite,
          suite.tree.with(edit.path, edit.content),
          undefined,
          edit.maxFailing === 1,
        );
        result = { outcome, route: 'fresh', failing, failures, seconds };
      }
      onDone();
    }
    screened.push(result);
  }
  return screened;
}
