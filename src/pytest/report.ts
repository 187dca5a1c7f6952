import { sum } from '../core/collections.js';
import { EXCESSES } from '../sandbox/process.js';
import type { Failure } from '../schema/fields.js';
import { type EventOf, eventsNamed } from './events.js';
import type { Session } from './session.js';

export interface SuiteReport {
  /** `uncollected`: pytest stopped before it had a list of tests. */
  ending: 'finished' | 'uncollected' | 'crashed' | 'timeout';
  /** Which limit the run exceeded, if it was stopped for that reason. */
  excess: string | undefined;
  tests: Map<string, EventOf<'test'>>;
  collectionErrors: Failure[];
  /** The test that was running when the process stopped. */
  interrupted: string | undefined;
  sessions: number;
  imported: string[];
  /** Modules of the repository that were imported from somewhere else, with their files. */
  foreign: [string, string][];
}

/** Reads a whole run of the suite from its events. */
export function readReport({ events, ending }: Session): SuiteReport {
  const results = eventsNamed(events, 'test');
  const tests = new Map<string, EventOf<'test'>>();
  for (const result of results) {
    // A test that runs twice passes only if both runs pass.
    if ((tests.get(result.id)?.outcome ?? 'passed') === 'passed') tests.set(result.id, result);
  }
  const sessions = eventsNamed(events, 'session').length;
  const collected = eventsNamed(events, 'collected');
  const finished = eventsNamed(events, 'finished');
  const endingOf = (): SuiteReport['ending'] => {
    if (ending !== 'exited') return ending === 'timeout' ? 'timeout' : 'crashed';
    if (sessions === 0 || collected.length < sessions) return 'uncollected';
    return finished.length < sessions || results.length < sum(collected.map(({ count }) => count))
      ? 'crashed'
      : 'finished';
  };
  const isFlooded = ending === 'flooded' || eventsNamed(events, 'flooded').length > 0;
  const last = eventsNamed(events, 'test_started').at(-1)?.id;
  return {
    ending: endingOf(),
    excess:
      ending === 'crowded' || ending === 'out_of_memory'
        ? EXCESSES[ending]
        : isFlooded
          ? EXCESSES.flooded
          : undefined,
    tests,
    collectionErrors: eventsNamed(events, 'collection_error').map(({ id, message }) => ({
      test: id,
      message,
    })),
    interrupted: last !== undefined && !tests.has(last) ? last : undefined,
    sessions,
    imported: [...new Set(finished.flatMap(({ imported }) => imported))].sort(),
    foreign: finished.flatMap(({ foreign }) => Object.entries(foreign)),
  };
}
