// Runs the tests once in a new environment, to learn whether it has the packages and versions that they need.
import type { Trial } from '../repos/environment/search.js';
import type { Tree } from '../repos/tree.js';
import { forOwnCode } from '../sandbox/sandbox.js';
import { type BaselineRun, commandsFor, complaintsOf, isOnlySlow, runUnchecked } from './baseline.js';
import { GOOD_SHARE, mayDependOnVersions } from './causes.js';
import type { Host } from './session.js';

/** The baseline uses `runs` as its first run, so a suite that works at once costs no extra run. */
export type TestTrial = Trial & { runs: Map<string, BaselineRun> };

function judge(run: BaselineRun): Trial {
  const results = [...run.tests.values()];
  const complaints = complaintsOf(run);
  const isTimedOut = run.ending === 'timeout';
  // Other versions may cure a test that hangs, but a suite that is only slow would use up its time limit again.
  if (isTimedOut && isOnlySlow(run))
    return { passed: 0, isPoor: false, isTimedOut, errors: '', uncollected: [] };
  if (run.ending !== 'finished') return { ...complaints, passed: 0, isPoor: true, isTimedOut };
  const passed = results.filter(({ outcome }) => outcome === 'passed').length;
  const failed = results.filter(
    ({ outcome, message }) => outcome === 'failed' && mayDependOnVersions(message),
  ).length;
  const isUncollected = run.collectionErrors.some(({ message }) => mayDependOnVersions(message));
  return { ...complaints, passed, isPoor: isUncollected || passed < GOOD_SHARE * (passed + failed) };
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
