// Checks a seeded sample of the fast path's verdicts by whole runs. Removals that no test shares go in one run.
import { seededOrder } from '../core/random.js';
import { counted } from '../core/wording.js';
import type { Finding } from '../pytest/repo-checks.js';
import type { Route } from '../pytest/routes.js';
import { runWholeSuite, type Suite } from '../pytest/suite.js';
import type { Target } from '../schema/fields.js';
import { withoutBodies } from './removal.js';

/** What the fast path said of a function's removal. */
export interface FastVerdict extends Target {
  route: Route;
  failing: number[];
}

const SEED = 0;
/** The most functions in one run: of those that no test runs, and of the others. */
const MOST = { uncovered: 200, covered: 20 };
/** With the default --min-failing, a removal that fails fewer tests is rejected. */
const FEW_FAILING = 5;
/** The search for the wrong verdict in a group ends here, and the group counts as wrong. */
const MOST_RUNS = 30;
/** What a removal leaks fails whichever test is running when Python collects it. */
const LEAK = /Unraisable|ResourceWarning|never awaited/;

/** The first verdicts of the list whose removals cannot meet in any test. */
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

/** Two groups. Nothing should fail in the first, so no failure there can hide another. Rejections go first. */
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

/** How many tests a whole run fails without these functions, if that is not what the fast path said. */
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
  // A failing test can leave state behind that fails a later one. That changes no verdict on the function.
  const allowed = Math.min(...group.map((verdict) => verdict.failing.length)) / 10;
  return differing.length > allowed ? failing.length : undefined;
}

export async function checkFastPath(suite: Suite, verdicts: FastVerdict[]): Promise<Finding> {
  let runs = 0;
  const wrongIn = async (group: FastVerdict[]): Promise<string | undefined> => {
    if (++runs > MOST_RUNS) return `Whole runs disagree with the fast path on a group of removals.`;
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
        : `${said.length}${said.length === failing ? ' others' : ''}`;
    return `Without ${qualname} in ${path}, a whole run fails ${counted(failing, 'test')}, and the fast path said ${claim}.`;
  };

  const groups = sampleOf(verdicts);
  for (const group of groups) {
    const wrong = await wrongIn(group);
    if (wrong)
      return { passed: false, detail: `${wrong} Every function now gets a whole run, which is slower.` };
  }
  return {
    passed: true,
    detail: `Whole runs agree with a sample of ${counted(groups.flat().length, 'verdict')}.`,
  };
}
