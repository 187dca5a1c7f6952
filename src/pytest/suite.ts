// A suite is a repository with its environment and baseline. A fresh run of the whole suite confirms every problem and
// decides every grade.
import { InfrastructureError } from '../core/errors.js';
import { lastLines } from '../core/wording.js';
import { ensureEnvironment } from '../repos/environment/environment.js';
import { treeOf } from '../repos/snapshot.js';
import type { Tree } from '../repos/tree.js';
import type { Failure, RunOutcome } from '../schema/fields.js';
import type { Baseline, Repo } from '../schema/subjects.js';
import { eventsNamed } from './events.js';
import { checkedBaseline, type GuardExceptions } from './repo-checks.js';
import { readReport, type SuiteReport } from './report.js';
import { type Host, runSession, type Session } from './session.js';
import { type GuardEvidence, type Watched, watchFacts } from './watch.js';

export interface Suite extends Host, GuardExceptions {
  baseline: Baseline;
  /** The untouched snapshot. */
  tree: Tree;
}

/** Runs work that needs a core, once one is free. */
export type Compute = <T>(work: () => Promise<T>) => Promise<T>;

export interface PooledSuite extends Suite {
  compute: Compute;
}

export interface SuiteResult {
  outcome: RunOutcome;
  /**
   * Tests that passed in every baseline run but did not pass now, because they failed, were skipped or were missing.
   */
  failing: number[];
  /** The first few causes. */
  failures: Failure[];
  seconds: number;
  /** What the watched code was seen to do. */
  evidence: GuardEvidence[];
}

export type FailingTests = Pick<SuiteResult, 'failing' | 'failures'>;

const MESSAGES = 10;

export async function openSuite(
  context: Pick<Host, 'workspace' | 'sandbox' | 'signal'>,
  repo: Repo,
): Promise<Suite> {
  const { workspace, sandbox, signal } = context;
  return {
    workspace,
    sandbox,
    signal,
    repo,
    environment: await ensureEnvironment(context, repo),
    ...checkedBaseline(workspace, repo.environment_id),
    tree: treeOf(workspace, repo),
  };
}

/** The time limit is generous, so that a busy machine does not make a correct repair fail. */
export function timeoutFor(baseline: Baseline): number {
  return 20 + 10 * baseline.seconds;
}

export function gradedTests(baseline: Baseline): number[] {
  return baseline.tests.flatMap((test, position) => (test.status === 'passing' ? [position] : []));
}

/** What the plugin needs to know of the baseline, to run, trace or screen. */
export function baselineFacts(baseline: Baseline): { tests: string[] } & Record<string, unknown> {
  return {
    tests: baseline.tests.map((test) => test.id),
    graded: gradedTests(baseline),
    has_full_ids: baseline.has_full_ids,
    skipped_subtests: Object.fromEntries(
      baseline.tests.flatMap(({ id, skipped_subtests }) =>
        skipped_subtests ? [[id, skipped_subtests]] : [],
      ),
    ),
  };
}

export function brokeCollection(baseline: Baseline, collectionErrors: string[]): boolean {
  return collectionErrors.some((id) => !baseline.collection_errors.some(({ test }) => test === id));
}

/** A run that never reached Python says nothing about the code, and must not count against it. */
export function checkStarted(session: Session): void {
  if (!session.started)
    throw new InfrastructureError(
      `The tests could not be started. Run "breakpoint doctor". The command said:\n${lastLines(session.output)}`,
    );
}

function explain(baseline: Baseline, report: SuiteReport, session: Session, failing: number[]): Failure[] {
  const stopped = {
    finished: undefined,
    uncollected: `pytest stopped before it ran any test:\n${lastLines(session.output, 25)}`,
    crashed: report.excess
      ? `The run was stopped here, because it ${report.excess}.`
      : 'The test process died here.',
    timeout: 'The run was stopped here, at its time limit.',
  }[report.ending];
  const failed = failing.flatMap((position) => {
    const result = report.tests.get(baseline.tests[position]?.id ?? '');
    const message = result?.outcome === 'skipped' ? 'It was skipped or expected to fail.' : result?.message;
    return result && message ? [{ test: result.id, message }] : [];
  });
  return [
    ...(stopped ? [{ test: report.interrupted ?? 'pytest', message: stopped }] : []),
    ...report.collectionErrors.filter(({ test }) => brokeCollection(baseline, [test])),
    ...failed,
  ].slice(0, MESSAGES);
}

/** With `stopsAtFailure`, the run ends after the first graded test that does not pass. Later tests are not in `failing`. */
export async function runWholeSuite(
  suite: Suite,
  tree: Tree,
  watched?: Watched,
  stopsAtFailure = false,
): Promise<SuiteResult> {
  const { baseline } = suite;
  const graded = gradedTests(baseline);
  const session = await runSession(suite, tree, {
    command: baseline.command,
    request: {
      kind: 'run',
      ...baselineFacts(baseline),
      messages: MESSAGES,
      stops_at_failure: stopsAtFailure,
      watch: watched && { ...watchFacts(suite, tree), ...watched },
    },
    timeoutSeconds: timeoutFor(baseline),
  });
  checkStarted(session);
  const report = readReport(session);
  const outcomeAt = (position: number): string | undefined =>
    report.tests.get(baseline.tests[position]?.id ?? '')?.outcome;
  const notPassed = graded.filter((position) => outcomeAt(position) !== 'passed');
  const stoppedAt = stopsAtFailure ? notPassed.filter(outcomeAt) : [];
  if (stoppedAt.length > 0) report.ending = 'finished';
  const failing = stoppedAt.length > 0 ? stoppedAt : notPassed;
  const uncollected = report.collectionErrors.map(({ test }) => test);
  const broken = report.ending === 'uncollected' || brokeCollection(baseline, uncollected);
  const outcome =
    report.ending === 'timeout' || report.ending === 'crashed'
      ? report.ending
      : broken
        ? 'broken_collection'
        : 'completed';
  return {
    outcome,
    failing,
    failures: explain(baseline, report, session, failing),
    seconds: session.seconds,
    evidence: eventsNamed(session.events, 'evidence'),
  };
}
