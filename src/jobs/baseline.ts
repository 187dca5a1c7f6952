import { measureBaseline } from '../pytest/baseline.js';
import { checkBaselineHolds } from '../pytest/drift.js';
import { compareWithPlain } from '../pytest/plain.js';
import { checkOnce } from '../pytest/repo-checks.js';
import { openSuite } from '../pytest/suite.js';
import { tryTests } from '../pytest/trial.js';
import { withMissingNamed } from '../repos/contents/missing.js';
import { prepareEnvironment } from '../repos/environment/environment.js';
import { SetupError } from '../repos/setup-error.js';
import { treeOf } from '../repos/snapshot.js';
import { forOwnCode } from '../sandbox/sandbox.js';
import { listedRecordId } from '../schema/ids.js';
import type { Baseline } from '../schema/subjects.js';
import { withLock } from '../store/lock.js';
import { findRecord, publish, readRecord } from '../store/records.js';
import type { JobContext, SpecOf } from './spec.js';

/** Builds the environment and measures its baseline. If a baseline is already stored, checks that it is still valid. */
export async function baselineJob(
  spec: SpecOf<'baseline'>,
  { workspace, sandbox, signal }: JobContext,
): Promise<Baseline> {
  const repo = readRecord(workspace, 'repo', spec.repo_id);
  const id = repo.environment_id;
  const tree = treeOf(workspace, repo);
  tree.verify();
  workspace.checkCanHoldEnvironments();
  try {
    const context = { workspace, repo, sandbox, signal };
    const { environment, trial } = await prepareEnvironment(context, repo, (candidate) =>
      tryTests({ ...context, environment: candidate }, tree),
    );
    const host = { ...context, environment };
    // Other records refer to tests by their position in the baseline, so an environment must have only one baseline.
    const measureOnce = async (): Promise<Baseline> =>
      findRecord(workspace, 'baseline', id) ??
      publish(workspace, 'baseline', id, await measureBaseline(host, tree, trial?.runs));
    const stored = findRecord(workspace, 'baseline', id);
    const baseline = stored ?? (await withLock(workspace, `baseline-${id}`, measureOnce, signal));
    if (stored || baseline.sandbox !== sandbox) await checkBaselineHolds(await openSuite(host, repo));
    await checkOnce(workspace, id, 'plain_pytest', () =>
      compareWithPlain({ ...host, sandbox: forOwnCode(sandbox) }, tree, baseline),
    );
    return baseline;
  } catch (caught) {
    const error = withMissingNamed(caught, repo, tree);
    if (error instanceof SetupError) {
      const failure = { environment_id: id, outcome: error.outcome, message: error.message };
      publish(workspace, 'setup_failure', listedRecordId('setup_failure', failure), {
        ...failure,
        at: new Date().toISOString(),
      });
    }
    throw error;
  }
}
