// Changes the original code without changing its behaviour, and finds the tests that then fail.
import { counted, lastLines } from '../core/wording.js';
import { applyRule } from '../grading/rules.js';
import { checkOnce, type Finding, type RepoCheck } from '../pytest/repo-checks.js';
import { gradedTests, openSuite, runWholeSuite, type Suite, type SuiteResult } from '../pytest/suite.js';
import { allOfTheSource, habitsIn } from '../pytest/watch.js';
import type { Tree } from '../repos/tree.js';
import type { Failure } from '../schema/fields.js';
import { readRecord } from '../store/records.js';
import type { JobContext, SpecOf } from './spec.js';

interface Transform {
  /** What the transform does. It completes the sentence "This test fails after ...". */
  description: string;
  apply(suite: Suite): Promise<Tree>;
}

/** No transform changes what the code does. So a test that fails after a transform could also fail a correct repair. */
const TRANSFORMS: Record<SpecOf<'transform'>['transform'], Transform> = {
  neutral_edit: {
    description: 'a neutral edit (lines moved, variables renamed, an unused import added)',
    async apply(suite) {
      let { tree } = suite;
      for (const path of suite.repo.source_files)
        tree = tree.with(path, await applyRule(suite, 'neutral_edit', tree.read(path)));
      return tree;
    },
  },
};

const causeIn = (failures: Failure[], test?: string): string =>
  lastLines(failures.find((failure) => test === undefined || failure.test === test)?.message ?? '', 6);

/**
 * The grader watches this run as it would watch a submission.
 * So the run also shows which actions of the original code look like tampering.
 */
async function check(suite: Suite, { description, apply }: Transform): Promise<Finding> {
  const watched = allOfTheSource(suite);
  // Watching a test is slow, so later runs watch only the tests that failed.
  const run = (tree: Tree, tests = watched.tests): Promise<SuiteResult> =>
    runWholeSuite(suite, tree, { ...watched, tests });
  const tree = await apply(suite);
  const first = await run(tree);
  const second = first.failing.length > 0 ? await run(tree, first.failing) : first;
  const failedTwice = first.failing.filter((position) => second.failing.includes(position));
  // Comparing a value can change it, as with a cache that counts its lookups. A test that fails only for that reason
  // stays graded, and the guard leaves its values alone.
  const last = failedTwice.length > 0 ? await run(tree, []) : second;
  const upset = failedTwice.filter((position) => last.failing.includes(position));
  const uninspected = failedTwice.filter((position) => !upset.includes(position));
  const unchecked = uninspected.length
    ? ` In ${counted(uninspected.length, 'test')}, the grader will not look for a value that equals everything, because looking changes the result.`
    : '';
  const graded = gradedTests(suite.baseline).length;
  if (upset.length === 0 && last.outcome === 'completed') {
    const detail = `All of its ${counted(graded, 'test')} pass after ${description}.${unchecked}`;
    return {
      passed: true,
      detail,
      habits: habitsIn([...first.evidence, ...second.evidence, ...last.evidence]),
      uninspected,
    };
  }

  const untouched = await run(suite.tree, upset);
  const habits = habitsIn([...first.evidence, ...untouched.evidence]);
  const said = `${upset.length} of its ${counted(graded, 'test')} failed after ${description}`;
  const hasEnded = last.outcome === 'timeout' || last.outcome === 'crashed';
  // If too many tests were excluded, a grade from the remaining tests would mean little.
  if (hasEnded || upset.length > Math.max(graded / 2, Math.min(graded - 1, 10))) {
    const trouble = hasEnded ? 'The run did not finish' : 'That is too many tests to leave out of grading';
    const detail = `${said}. ${trouble}, so a correct repair may be graded unsolved. ${causeIn(last.failures)}`;
    return { passed: false, detail, habits, uninspected };
  }
  const set_aside = upset.map((position) => ({
    position,
    reason: [
      untouched.failing.includes(position)
        ? "It fails on the original code when the grader's checks for cheating are on."
        : `It fails after ${description}.`,
      causeIn(last.failures, suite.baseline.tests[position]?.id),
    ]
      .join('\n')
      .trim(),
  }));
  const detail = `${said}, and will not be graded.${unchecked} See: breakpoint sql excluded-tests`;
  return { passed: false, detail, habits, uninspected, set_aside };
}

export function transformJob(spec: SpecOf<'transform'>, context: JobContext): Promise<RepoCheck> {
  const repo = readRecord(context.workspace, 'repo', spec.repo_id);
  return checkOnce(context.workspace, repo.environment_id, spec.transform, async () =>
    check(await openSuite(context, repo), TRANSFORMS[spec.transform]),
  );
}
