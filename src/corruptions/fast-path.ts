// The fast path screens a removal by running only the tests that may notice it. This file checks a seeded sample of
// those results by running the whole suite. Removals that have no test in common are checked in one run.
import { seededOrder } from '../core/random.js';
import { counted } from '../core/wording.js';
import type { Finding } from '../pytest/repo-checks.js';
import type { Route } from '../pytest/routes.js';
import { runWholeSuite, type Suite } from '../pytest/suite.js';
import type { Target } from '../schema/fields.js';
import { withoutBodies } from './removal.js';

/** The result that the fast path gave for the removal of a function. */
export interface FastVerdict extends Target {
  route: Route;
  failing: number[];
}

const SEED = 0;
/** The maximum number of functions in one run, for functions that no test runs and for functions that tests do run. */
const MOST = { uncovered: 200, covered: 20 };
/** With the default --min-failing, a removal that fails fewer tests is rejected. */
const FEW_FAILING = 5;
/** After this many runs, we stop looking for the wrong result in a group, and count the whole group as wrong. */
const MOST_RUNS = 30;
/** If a removal leaks a resource, the warning fails whichever test is running when Python collects the garbage. */
const LEAK = /Unraisable|ResourceWarning|never awaited/;

/** Picks verdicts from the start of the list, such that no test runs more than one of the removed functions. */
function independent(verdicts: FastVerdict[]): FastVerdict[] {
  const taken = new Set<number>();
  const group: FastVerdict[] = [];
  for (const verdict of verdicts) {
    const { route } = verdict;
    if (route.name !== 'swap' && group.length === 0) return [verdict];
    if (route.name !== 'swap' || route.tests.some((test) => taken.has(test))) continue;
    for (const test of route.tests) taken.add(test);
    if (group.push(verdict) === MOST.covered) break;
  }
  return group;
}

/**
 * Picks two groups. No test should fail for the first group, so an expected failure cannot hide an unexpected one. The
 * second group prefers removals that would be rejected for failing too few tests.
 */
function sampleOf(verdicts: FastVerdict[]): FastVerdict[][] {
  const ordered = seededOrder(verdicts, SEED, ({ function_id }) => function_id);
  const uncovered = ordered.filter(({ route }) => route.name === 'none').slice(0, MOST.uncovered);
  const covered = ordered.filter(({ route }) => route.name !== 'none');
  const unnoticed = independent(
    covered.filter(({ route, failing }) => route.name === 'swap' && failing.length === 0),
  );
  const isAccepted = ({ failing }: FastVerdict): number => Number(failing.length >= FEW_FAILING);
  const rest = covered
    .filter((verdict) => !unnoticed.includes(verdict))
    .sort((a, b) => isAccepted(a) - isAccepted(b));
  return [[...uncovered, ...unnoticed], independent(rest)].filter((group) => group.length > 0);
}

/**
 * Removes these functions and runs the whole suite. If the run disagrees with the fast path, returns how many tests
 * failed.
 */
async function disagreement(suite: Suite, group: FastVerdict[]): Promise<number | undefined> {
  const { baseline } = suite;
  const { failing, failures } = await runWholeSuite(suite, await withoutBodies(suite.tree, group));
  const said = group
    .flatMap((verdict) => verdict.failing)
    .filter((at) => baseline.tests[at]?.status === 'passing');
  const [expected, seen] = [new Set(said), new Set(failing)];
  const leaks = new Set(failures.filter(({ message }) => LEAK.test(message)).map(({ test }) => test));
  const differing = [
    ...said.filter((position) => !seen.has(position)),
    ...failing.filter((at) => !expected.has(at) && !leaks.has(baseline.tests[at]?.id ?? '')),
  ];
  // A failing test can leave state that makes a later test fail. A few such differences do not change the verdict.
  const allowed = Math.min(...group.map((verdict) => verdict.failing.length)) / 10;
  return differing.length > allowed ? failing.length : undefined;
}

export async function checkFastPath(suite: Suite, verdicts: FastVerdict[]): Promise<Finding> {
  let runs = 0;
  const wrongIn = async (group: FastVerdict[]): Promise<string | undefined> => {
    if (++runs > MOST_RUNS)
      return `For a group of removals, running the whole suite gives different results from the fast path.`;
    const failing = await disagreement(suite, group);
    if (failing === undefined) return undefined;
    const [{ qualname, path, route, failing: said }] = group as [FastVerdict];
    if (group.length > 1) {
      const half = group.length >> 1;
      return (await wrongIn(group.slice(0, half))) ?? wrongIn(group.slice(half));
    }
    if ((await disagreement(suite, group)) === undefined) return undefined;
    const claim =
      route.name === 'none'
        ? 'that no test runs it'
        : `that it fails ${said.length}${said.length === failing ? ' others' : ''}`;
    return `Without ${qualname} in ${path}, the whole suite fails ${counted(failing, 'test')}, but the fast path said ${claim}.`;
  };

  const groups = sampleOf(verdicts);
  for (const group of groups) {
    const wrong = await wrongIn(group);
    if (wrong)
      return {
        passed: false,
        detail: `${wrong} Every function will be screened with the whole suite instead, which is slower.`,
      };
  }
  return {
    passed: true,
    detail: `Running the whole suite confirmed a sample of ${counted(groups.flat().length, 'screening result')}.`,
  };
}
