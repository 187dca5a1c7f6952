// The test engine is checked on each repository. This file stores the results of those checks, and applies them.
import { repoCheckId } from '../schema/ids.js';
import type { CheckName } from '../schema/repo-check.js';
import type { Baseline, RecordBody, Stored } from '../schema/subjects.js';
import { findRecord, hasRecord, publish, readRecord } from '../store/records.js';
import type { Workspace } from '../store/workspace.js';

export type RepoCheck = Stored<'repo_check'>;
/** What a check found. */
export type Finding = Omit<RecordBody<'repo_check'>, 'environment_id' | 'check_name'>;

/** Returns the stored result of a check. If there is none, runs the check and stores its result. */
export async function checkOnce(
  workspace: Workspace,
  environment_id: string,
  check_name: CheckName,
  check: () => Promise<Finding>,
): Promise<RepoCheck> {
  const id = repoCheckId(environment_id, check_name);
  return (
    findRecord(workspace, 'repo_check', id) ??
    publish(workspace, 'repo_check', id, { environment_id, check_name, ...(await check()) })
  );
}

export const hasCheck = (workspace: Workspace, environment: string, name: CheckName): boolean =>
  hasRecord(workspace, 'repo_check', repoCheckId(environment, name));

/** Whether a check found the fast path to be wrong in this environment. If so, every edit runs the whole suite. */
export const hasFallenBack = (workspace: Workspace, environment: string): boolean =>
  hasCheck(workspace, environment, 'fast_path');

/** What the guard must know about the original code, so that it does not blame a correct repair. */
export type GuardExceptions = Pick<Finding, 'habits' | 'uninspected'>;

/** Returns the baseline, with the tests that fail after a harmless edit set aside, and the guard's exceptions. */
export function checkedBaseline(
  workspace: Workspace,
  environment: string,
): { baseline: Baseline } & GuardExceptions {
  const baseline = readRecord(workspace, 'baseline', environment);
  const check = findRecord(workspace, 'repo_check', repoCheckId(environment, 'neutral_edit'));
  const setAside = new Set(check?.set_aside?.map(({ position }) => position));
  const tests = baseline.tests.map((test, position) =>
    setAside.has(position) ? { ...test, status: 'set_aside' as const } : test,
  );
  return { baseline: { ...baseline, tests }, habits: check?.habits, uninspected: check?.uninspected };
}
