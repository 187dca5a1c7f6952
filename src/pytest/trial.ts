// Runs the tests once in a new environment, to learn whether it has the packages and versions that they need.
import { sum } from '../core/collections.js';
import type { Trial } from '../repos/environment/search.js';
import type { Tree } from '../repos/tree.js';
import { forOwnCode } from '../sandbox/sandbox.js';
import { type BaselineRun, commandsFor, complaintsOf, runUnchecked } from './baseline.js';
import { GOOD_SHARE } from './causes.js';
import type { Host } from './session.js';

/** The baseline uses `runs` as its first run, so a suite that works at once costs no extra run. */
export type TestTrial = Trial & { runs: Map<string, BaselineRun> };

export function judge(run: BaselineRun): Trial {
  const results = [...run.tests.values()];
  const count = (outcome: string): number => results.filter((result) => result.outcome === outcome).length;
  const complaints = complaintsOf(run);
  // Other versions may cure a test that hangs, but a suite that is only slow would use up its time limit again.
  if (run.ending === 'timeout' && sum(results.map(({ seconds }) => seconds)) > run.session.seconds / 2)
    return { passed: 0, isPoor: false, errors: '', uncollected: [] };
  if (run.ending !== 'finished') return { ...complaints, passed: 0, isPoor: true };
  const passed = count('passed');
  return {
    ...complaints,
    passed,
    isPoor: run.collectionErrors.length > 0 || passed < GOOD_SHARE * (passed + count('failed')),
  };
}

export async function tryTests(given: Host, tree: Tree): Promise<TestTrial> {
  const host = { ...given, sandbox: forOwnCode(given.sandbox) };
  const runs = new Map<string, BaselineRun>();
  for (const command of commandsFor(host.repo, tree)) {
    const run = await runUnchecked(host, tree, { command }, 0, []);
    runs.set(command, run);
    const isEmpty = run.ending === 'finished' && run.tests.size + run.collectionErrors.length === 0;
    if (!isEmpty) return { ...judge(run), runs };
  }
  return { passed: 0, isPoor: false, errors: '', uncollected: [], runs };
}
